// Holds the evaluator and both outputs to Paddle's answers for the programs of the sweep.
import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { TARGETS, openJudge, suits } from '../../tests/oracle/judge/judge.cjs';
import { filesOf, programNames, programOf } from '../../tests/oracle/judge/programs.cjs';
import { summarize } from '../../tests/oracle/judge/summary.cjs';
import { root, stop } from '../shell.js';
import { cache } from '../toolchain.js';
import { sweepFolder } from './sweep.js';

const options = {
  only: { type: 'string', default: '' },
  targets: { type: 'string', default: TARGETS.join() },
  dist: { type: 'string', default: join(root, 'dist') },
  folder: { type: 'string', default: sweepFolder },
  opset: { type: 'string' },
  json: { type: 'string' },
};

export async function judge(args) {
  const { only, dist, folder, opset, json, ...flags } = parseArgs({ args, options }).values;
  const targets = flags.targets.split(',');
  if (!targets.every((target) => TARGETS.includes(target))) stop(`The targets are: ${TARGETS.join(', ')}.`);
  if (!existsSync(join(dist, 'node.cjs'))) stop(`${dist} holds no build. Run: npm run build`);
  if (!existsSync(folder)) stop(`${folder} is missing. Run: npm run oracle -- sweep`);
  const names = programNames(folder).filter((name) => new RegExp(only).test(name));
  if (names.length === 0) stop(`No program in ${folder} matches "${only}".`);

  const answers = join(cache, 'oracle-paddlejs-answers');
  const court = openJudge({ dist: resolve(dist), opset: opset && Number(opset), answers });
  const results = [];
  try {
    for (const name of names) {
      const program = programOf(name, filesOf(folder, name));
      for (const target of targets.filter((each) => suits(each, program))) {
        results.push({ name, recipe: program.recipe, target, ...(await court.judge(target, program)) });
      }
    }
  } finally {
    await court.close();
  }
  if (json) writeFileSync(json, JSON.stringify(results));
  console.log(`The programs are in ${folder}\n${summarize(results)}`);
  if (results.some(({ verdict }) => verdict === 'wrong' || verdict === 'crash')) process.exitCode = 1;
}
