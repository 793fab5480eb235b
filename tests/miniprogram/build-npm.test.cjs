// WeChat's own "Build npm", on the example with our tarball installed. `npm run test:wechat` gives it the tool.
const fs = require('node:fs');
const { join } = require('node:path');
const { optimize } = require('../../dist/node.cjs');
const { modelOf, root, scratchFolder } = require('../support/index.cjs');
const { filesUnder } = require('../support/project.cjs');
const { npmInstall, packTarball, run } = require('../support/tarball.cjs');
const { launch } = require('../support/wechat.cjs');

const { MINIPROGRAM_CI } = process.env;

// Packing needs no account and no server, so any attempt to connect ends it.
const PACK = `
  require('node:net').Socket.prototype.connect = () => process.exit(3);
  require(${JSON.stringify(MINIPROGRAM_CI)})
    .packNpmManually({ packageJsonPath: './package.json', miniprogramNpmDistDir: './' })
    .then((result) => require('node:fs').writeFileSync('packed.json', JSON.stringify(result)));`;

(MINIPROGRAM_CI ? test : test.skip)('packs the library with no warning, and the packed code runs', async () => {
  const project = scratchFolder();
  fs.cpSync(join(root, 'examples/miniprogram'), project, {
    recursive: true,
    filter: (path) => !path.endsWith('node_modules'),
  });
  const { devDependencies, ...manifest } = JSON.parse(fs.readFileSync(join(project, 'package.json')));
  expect(Object.keys(devDependencies)).toEqual(['paddlejs-opt']);
  fs.writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  npmInstall(project, packTarball(), '--ignore-scripts');

  run(project, process.execPath, '-e', PACK);
  const { warnList, miniProgramPackNum } = JSON.parse(fs.readFileSync(join(project, 'packed.json')));
  expect({ warnList, miniProgramPackNum }).toEqual({ warnList: [], miniProgramPackNum: 1 });

  // The tools leave source maps out of an upload.
  const packed = Object.entries(filesUnder(join(project, 'miniprogram_npm')))
    .filter(([name]) => !name.endsWith('.map'))
    .map(([name, bytes]) => [`miniprogram_npm/${name}`, bytes]);
  const app = {
    ...Object.fromEntries(packed),
    'app.js': "module.exports = { ...require('paddlejs-opt/miniprogram'), ...require('paddlejs-opt/run') };",
  };
  const model = modelOf((builder, x) => builder.op('relu', x));
  const library = launch(app)('app.js');
  const result = await library.optimize(model, { verify: true });
  expect(JSON.stringify(result)).toBe(JSON.stringify(await optimize(model, { verify: true })));
  const { outputs } = await (await library.openModel(result)).run(new Float32Array(3 * 6 * 8));
  expect(outputs[0].shape).toEqual([1, 4, 6, 8]);
});
