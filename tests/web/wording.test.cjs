// Every diagnostic has Chinese words.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { buildSync } = require('esbuild');
const { root } = require('../support/index.cjs');

function chineseWordings() {
  const entryPoints = [join(root, 'web/src/i18n/zh-diagnostics.ts')];
  const [{ text }] = buildSync({ entryPoints, bundle: true, format: 'cjs', write: false }).outputFiles;
  const module = {};
  new Function('module', text)(module);
  return module.exports.WORDINGS;
}

test('each id in the docs has a Chinese message, with or without values', () => {
  const firstCells = readFileSync(join(root, 'docs/diagnostics.md'), 'utf8')
    .split('## Files')[1]
    .match(/^\|[^|]*/gm);
  const ids = firstCells.flatMap((cell) => cell.match(/(?<=`)[a-z][a-z-]+(?=`)/g) ?? []);
  const wordings = chineseWordings();
  const isChinese = (id) => {
    const message = wordings[id]?.message ?? '';
    return /\p{Script=Han}/u.test(typeof message === 'function' ? message({ id }) : message);
  };
  expect(ids.length).toBeGreaterThan(60);
  expect(ids.filter((id) => !isChinese(id))).toEqual([]);
});
