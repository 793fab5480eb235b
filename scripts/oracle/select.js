// Chooses the programs of the sweep that are committed, so that the tests hold to Paddle without Python.
import { statSync } from 'node:fs';
import { filesOf, programNames, programOf } from '../../tests/oracle/judge/programs.cjs';
import { selectionPath, writeSelection } from '../../tests/oracle/judge/selection.cjs';
import { groupBy } from '../../tests/oracle/judge/summary.cjs';
import { sweepFolder } from './sweep.js';

// Of four seeds in a row, which are of the four kinds, each format takes one with open sizes and one without.
const KINDS = { pdmodel: [0, 3], pir: [1, 2], pdmodel3: [0] };
const SHARE_OF_SEEDS = 1 / 2;

function sampleOf(programs) {
  const seeds = Math.max(4, SHARE_OF_SEEDS * (Math.max(...programs.map(({ seed }) => seed)) + 1));
  const hasOneFormat = programs.every(({ format }) => format === programs[0].format);
  return programs.filter(({ format, seed }) => seed < seeds && (hasOneFormat || KINDS[format].includes(seed % 4)));
}

export function select() {
  const programs = programNames(sweepFolder).map((name) => programOf(name, filesOf(sweepFolder, name)));
  const chosen = new Set(groupBy(programs, ({ recipe }) => recipe).flatMap(([, ofRecipe]) => sampleOf(ofRecipe)));

  // Some spellings of ops come from few seeds.
  const spellingsOf = ({ format, ops }) => ops.map((op) => `${format} ${op}`);
  const covered = new Set([...chosen].flatMap(spellingsOf));
  for (const program of programs) {
    if (spellingsOf(program).some((spelling) => !covered.has(spelling))) chosen.add(program);
    spellingsOf(program).forEach((spelling) => covered.add(spelling));
  }

  const names = programs.filter((program) => chosen.has(program)).map(({ name }) => name);
  writeSelection(Object.fromEntries(names.map((name) => [name, filesOf(sweepFolder, name)])));
  console.log(
    `${selectionPath}: ${names.length} of ${programs.length} programs, ${statSync(selectionPath).size} bytes`,
  );
}
