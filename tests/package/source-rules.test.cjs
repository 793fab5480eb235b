// The lint's own rules for the core.
const { execFileSync } = require('node:child_process');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { root, scratchFolder } = require('../support/index.cjs');

function breachesIn(folder) {
  const rules = JSON.stringify(pathToFileURL(join(root, 'scripts/source-rules.js')));
  const program = `import(${rules}).then((rules) => console.log(JSON.stringify(rules.findBreaches(process.argv[1]))))`;
  return JSON.parse(execFileSync(process.execPath, ['-e', program, folder], { encoding: 'utf8' }));
}

test('the core keeps them', () => expect(breachesIn(join(root, 'src'))).toEqual([]));

test.each([
  ['paddlejs/format/a.h', '#include "paddlejs/pack/pack.h"', 'paddlejs/format may not include paddlejs/pack'],
  ['onnx/write/a.cpp', '#include "paddle/reader.h"', 'onnx/write may not include paddle'],
  ['verify/a.cpp', '#include "paddlejs/format/document.h"', 'verify may not include paddlejs/format'],
  ['driver/a.cpp', '#include "onnx/pack/pack.h"', 'names a format'],
  ['driver/a.cpp', 'if (loaded.paddlejs) return;', 'names a format'],
  ['driver/a.cpp', 'if (written.summary.format == "onnx") return;', 'names a format'],
  ['elsewhere/a.cpp', '', 'not among the layers'],
  ['passes/a.cpp', 'if (op.name() == "relu") return;', 'with text'],
  ['paddlejs/write/a.cpp', 'return is_one_of(ops[0].type, "concat connect");', 'with text'],
  ['ir/a.cpp', 'return error("id", "why", "Use --outputs.");', 'names a flag'],
])('%s may not have: %s', (path, line, breach) => {
  expect(breachesIn(scratchFolder({ [path]: line }))).toEqual([expect.stringContaining(breach)]);
});
