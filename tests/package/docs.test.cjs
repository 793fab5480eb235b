const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { cli, root } = require('../support/index.cjs');
const { blocksOf, diagnosticIds, documentedIds, isInSource, optionsOf, pages, read } = require('../support/manual.cjs');

test('every diagnostic id is documented, and no other', () => {
  const page = read('docs/diagnostics.md');
  expect(diagnosticIds().length).toBeGreaterThan(40);
  expect(diagnosticIds().filter((id) => !page.includes(`\`${id}\``))).toEqual([]);
  expect(documentedIds().filter((id) => !isInSource(id))).toEqual([]);
});

test('every flag is documented, and every option of the library', async () => {
  const flags = cli('--help').stdout.match(/(?<=^ {2})--[a-z-]+/gm);
  expect(flags.length).toBeGreaterThan(15);
  expect(flags.filter((flag) => !read('docs/cli.md').includes(`\`${flag}`))).toEqual([]);
  expect((await optionsOf('optimize')).filter((name) => !read('docs/api.md').includes(`\`${name}\``))).toEqual([]);
});

/** As GitHub makes them of a page's headings. */
const anchorsOf = (page) =>
  (read(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('every link in %s leads somewhere', (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !fs.existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

// Those that users run are in manual.test.cjs.
test('the commands for developers name scripts and tests that exist', () => {
  const text = pages.map(read).join('\n');
  const namedBy = (pattern) => [...new Set(text.match(pattern))];
  const scripts = ['package.json', 'examples/ocr/package.json', 'examples/miniprogram/package.json'].flatMap((path) =>
    Object.keys(JSON.parse(read(path)).scripts),
  );
  expect(scripts).toEqual(expect.arrayContaining(namedBy(/(?<=npm run )[\w:-]+/g)));
  const { stderr } = spawnSync(process.execPath, [join(root, 'scripts/oracle.js')], { encoding: 'utf8' });
  expect(stderr.match(/(?<=^ {2})\S+/gm)).toEqual(expect.arrayContaining(namedBy(/(?<=npm run oracle -- )[a-z-]+/g)));
  const paths = namedBy(/(?<=[` ])(?:src|js|tests|scripts)\/[\w./-]*\w/g);
  expect(paths.filter((path) => !fs.existsSync(join(root, path)))).toEqual([]);
});

test.each([
  ['docs/graph-text.md', 'cpp', 'tests/cpp/passes/simplify_transposes_test.cpp'],
  ['docs/dev/oracle.md', 'python', 'tests/oracle/recipes/movement.py'],
])('the %s page quotes its %s from %s', (page, language, source) => {
  const [{ code }] = blocksOf(page).filter((block) => block.language === language);
  expect(read(source)).toContain(code);
});
