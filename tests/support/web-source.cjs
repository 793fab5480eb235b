// For the parts of the page that need no browser.
const { join } = require('node:path');
const { buildSync } = require('esbuild');
const { root } = require('./index.cjs');

/** What a file in web/src exports. */
function exportsOf(file) {
  const entryPoints = [join(root, 'web/src', file)];
  const [{ text }] = buildSync({ entryPoints, bundle: true, format: 'cjs', write: false }).outputFiles;
  const module = {};
  new Function('module', text)(module);
  return module.exports;
}

module.exports = { exportsOf };
