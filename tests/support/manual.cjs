// The manual's pages, and the names in the product that they must cover.
const fs = require('node:fs');
const { join } = require('node:path');
const library = require('../../dist/node.cjs');
const { root } = require('./index.cjs');

const read = (path) => fs.readFileSync(join(root, path), 'utf8');
const pathsIn = (folder, ending) =>
  fs
    .readdirSync(join(root, folder), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));

const pages = ['README.md', 'README.zh-CN.md', 'CHANGELOG.md', 'examples/README.md', ...pathsIn('docs', /\.md$/)];

const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, code]) => ({ language, code }));

let source;
const sourceText = () => (source ??= [...pathsIn('src', /\.(cpp|h)$/), ...pathsIn('js', /\.ts$/)].map(read).join('\n'));

const diagnosticIds = () => [
  ...new Set(sourceText().match(/(?<=\b(?:(?:error|warning|info)\(\s*|id(?::| =) )["'])[a-z-]+(?=["'])/g)),
];

/** Those that the manual lists, but for the page's own. */
function documentedIds() {
  const page = read('docs/diagnostics.md');
  const firstCells = page.slice(page.indexOf('## Files'), page.indexOf('## The page')).match(/^\|[^|]*/gm);
  return firstCells.join().match(/(?<=`)[a-z-]+(?=`)/g);
}

const isInSource = (id) => sourceText().includes(`"${id}"`) || sourceText().includes(`'${id}'`);

/** The options of one of the library's functions, as it lists them when it is given an unknown one. */
const optionsOf = (name) =>
  library[name]({ files: {} }, { '?': 1 }).catch(({ message }) => message.split('It has: ')[1].match(/\w+/g));

module.exports = { blocksOf, diagnosticIds, documentedIds, isInSource, optionsOf, pages, read };
