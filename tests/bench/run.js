// Measures each figure of docs/benchmarks.md beside its baseline. Needs ../shared. Arguments pick rows by name.
import { existsSync } from 'node:fs';
import { stop } from '../../scripts/shell.js';
import { shared } from './measure.js';
import * as rows from './rows.js';

if (!existsSync(shared)) stop(`The benchmarks need the real models in ${shared}.`);
const wanted = process.argv.slice(2);
console.log('| Work | Measured | Baseline | Figure | Limit | Met |\n| --- | --- | --- | --- | --- | --- |');
for (const [name, measure] of Object.entries(rows)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  for await (const { work, ours, baseline, unit, figure = ours / baseline, limit } of measure()) {
    const shown = (value) => (value === undefined ? '' : `${Number(value.toPrecision(3))} ${unit}`);
    console.log(
      `| ${work} | ${shown(ours)} | ${shown(baseline)} | ${figure.toFixed(2)} | ${limit ?? ''} | ${figure > limit ? 'no' : 'yes'} |`,
    );
    if (figure > limit) process.exitCode = 1;
  }
}
