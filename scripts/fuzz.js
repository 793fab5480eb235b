// Fuzzes the readers, the passes and writers behind them, and the engine, natively under ASan and UBSan. Needs a built dist/.
//   node scripts/fuzz.js [paddlejs|pdmodel|pir|parameters|onnx|engine ...] [--seconds 60 | --runs N] [--jobs N]
// The limit is for each target. The corpus and any input that fails stay in the build's folder.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { seedsByTarget } from '../tests/fuzz/seeds.cjs';
import { buildNatively } from './native-build.js';
import { allSucceed, stop } from './shell.js';

const { values: flags, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '60' }, runs: { type: 'string' }, jobs: { type: 'string' } },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(flags.runs ?? flags.seconds)) stop('--seconds and --runs take a whole number above zero.');
const seeds = await seedsByTarget();
const known = Object.keys(seeds);
const targets = positionals.length > 0 ? positionals : known;
if (!targets.every((target) => known.includes(target))) stop(`The targets are: ${known.join(', ')}.`);

// A short run shares the build of the C++ tests.
const folder = buildNatively('fuzzers', { optimized: !flags.runs });

// A run of fixed length has a fixed seed, and starts from the seeds alone. libFuzzer counts those as runs, so they are
// added to the number of mutations. A timed run goes on from the last.
const lengthFor = (target) =>
  flags.runs ? [`-runs=${seeds[target].length + Number(flags.runs)}`, '-seed=1'] : [`-max_total_time=${flags.seconds}`];
// Within the stated limits, a model may still take gigabytes, and many times longer under the sanitizers.
const bounds = ['-max_len=8192', '-rss_limit_mb=4096', '-timeout=120'];
const quiet = ['-report_slow_units=30', '-verbosity=0', '-print_funcs=0', '-print_final_stats=1'];
function commandFor(target) {
  const corpus = join(folder, flags.runs ? 'short-corpus' : 'corpus', target);
  if (flags.runs) rmSync(corpus, { recursive: true, force: true });
  mkdirSync(corpus, { recursive: true });
  seeds[target].forEach((seed, i) => writeFileSync(join(corpus, `seed-${i}`), seed));

  const files = [`-artifact_prefix=${folder}/${target}-`, corpus];
  return [join(folder, `fuzz_${target}`), [...lengthFor(target), ...bounds, ...quiet, ...files]];
}

if (!(await allSucceed(targets.map(commandFor), Number(flags.jobs) || undefined))) stop('A fuzzer failed.');
