// Compares our ONNX files with those of Paddle2ONNX followed by onnxslim, as Markdown.
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { convertWithOurs, convertWithPeer, isRight, judged, withRunTimes } from './conversions.js';
import { modelsIn, zoo } from './folders.js';

const SIDES = ['paddlejs-opt', 'Paddle2ONNX + onnxslim'];
const SIZES = [
  { title: 'Nodes', of: ({ nodes }) => nodes, digits: 0 },
  { title: 'File, MB', of: ({ bytes }) => bytes / 1e6, digits: 2 },
];
const TIMES = [
  { title: 'Conversion, s', of: ({ convertMs }) => convertMs / 1000, digits: 2 },
  { title: 'Session, ms', of: ({ sessionMs }) => sessionMs, digits: 0 },
  { title: 'Prediction, ms', of: ({ predictMs }) => predictMs, digits: 1 },
];

const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
const geometricMean = (values) => Math.exp(values.reduce((sum, each) => sum + Math.log(each), 0) / values.length);
const shown = (value, digits) => (Number.isFinite(value) ? value.toFixed(digits) : '-');

function totals(results, measures, countsRight) {
  const count = (title, test) => {
    const counts = SIDES.map((_, side) => results.filter(({ sides }) => test(sides[side])).length);
    return [`${title}, of ${results.length}`, ...counts, ''];
  };
  const shared = results.filter(({ sides }) => sides.every(isRight));
  const means = measures.map(({ title, of, digits }) => {
    const [ours, theirs] = SIDES.map((_, side) => geometricMean(shared.map(({ sides }) => of(sides[side]))));
    return [title, shown(ours, digits), shown(theirs, digits), shown(ours / theirs, 2)];
  });
  const rows = [
    count('Converted', ({ file }) => file),
    count('Pass `onnx.checker`', ({ file, invalid }) => file && !invalid),
    ...(countsRight ? [count('Agree with Paddle', isRight)] : []),
    ...means,
  ];
  const scope = countsRight ? 'both convert rightly' : 'we convert and the peer converts rightly';
  return `${table(['', ...SIDES, 'Ratio'], rows)}\n\nMeasures are geometric means over the ${shared.length} models that ${scope}.`;
}

function listing(results, measures) {
  const pair = (sides, { of, digits }) => sides.map((side) => shown(of(side), digits)).join(' / ');
  const rows = results.map(({ name, sides }) => [name, ...measures.map((measure) => pair(sides, measure))]);
  return table(['Model (ours / peer)', ...measures.map(({ title }) => title)], rows);
}

function remarks({ name, sides }) {
  const [ours, theirs] = sides;
  const lines = sides.flatMap(({ failure, fault, invalid, by = SIDES[0] }) => [
    failure && `${by} fails: ${failure}`,
    fault && `the file of ${by} is wrong: ${fault}`,
    invalid && `the file of ${by} fails onnx.checker: ${invalid}`,
  ]);
  if (isRight(theirs) && ours.nodes > theirs.nodes) lines.push('we write more nodes');
  if (ours.predictMs > 1.05 * theirs.predictMs) lines.push('our file predicts more than 5% slower');
  return lines.filter(Boolean).map((line) => `- ${name}: ${line}`);
}

async function compare(names, convertBoth, measures, countsRight) {
  const results = [];
  for (const folder of modelsIn(zoo, names)) {
    console.error(basename(folder));
    results.push({ name: basename(folder), sides: await convertBoth(folder) });
  }
  const parts = [
    totals(results, measures, countsRight),
    listing(results, measures),
    results.flatMap(remarks).join('\n'),
  ];
  console.log(parts.join('\n\n'));
  if (results.some(({ sides: [ours] }) => ours.invalid || ours.fault)) process.exitCode = 1;
}

/** Cheap: the peer's results are kept, and our files are checked but not run. */
export function peers(args) {
  const options = { 'peer-only': { type: 'boolean' } };
  const { values: flags, positionals: names } = parseArgs({ args, options, allowPositionals: true });
  const convertBoth = async (folder) => [
    flags['peer-only'] ? {} : await convertWithOurs(folder),
    await convertWithPeer(folder),
  ];
  return compare(names, convertBoth, SIZES, false);
}

export function benchmark(names) {
  const convertBoth = async (folder) => {
    const ours = judged(folder, await convertWithOurs(folder));
    return withRunTimes(folder, [ours, await convertWithPeer(folder, { fresh: true })]);
  };
  return compare(names, convertBoth, [...SIZES, ...TIMES], true);
}
