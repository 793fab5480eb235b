const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { root } = require('../support/index.cjs');

const read = (path) => fs.readFileSync(join(root, path), 'utf8');
const under = (folder, ending) =>
  fs
    .readdirSync(join(root, folder), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));
const pages = ['README.md', 'README.zh-CN.md', ...under('docs', /\.md$/)];

test.each(['README.md', 'README.zh-CN.md', 'docs/api.md'])('the code in %s prints what its comments say', (page) => {
  const [, code] = /```js\n([^]*?)```/.exec(read(page));
  const promised = [...code.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, line]) => line);
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', code], {
    cwd: root,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  expect(printed.trim().split('\n')).toEqual(promised);
});

test('every diagnostic id is documented', () => {
  const source = [...under('src', /\.(cpp|h)$/), ...under('js', /\.ts$/)].map(read).join('\n');
  const ids = [...source.matchAll(/\b(?:(?:error|warning|info)\(\s*|id(?::| =) )["']([a-z-]+)["']/g)].map(
    ([, id]) => id,
  );
  expect(ids.length).toBeGreaterThan(40);
  expect(ids.filter((id) => !read('docs/diagnostics.md').includes(`\`${id}\``))).toEqual([]);
});

test('every link leads somewhere', () => {
  const targets = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => join(dirname(page), link)),
  );
  expect(targets.filter((target) => !fs.existsSync(join(root, target)))).toEqual([]);
});
