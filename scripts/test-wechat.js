// Runs the test that needs WeChat's own build tool. The tool is far larger than all our other packages together, so it
// goes into the toolchain's cache, and only for those who run this.
import { join } from 'node:path';
import { run } from './shell.js';
import { cached } from './toolchain.js';

const TOOL = 'miniprogram-ci@2.1.42';

const folder = cached('miniprogram-ci', TOOL, (prefix) =>
  run('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', TOOL]),
);
run('npx', ['jest', 'tests/miniprogram/build-npm'], {
  env: { ...process.env, MINIPROGRAM_CI: join(folder, 'node_modules/miniprogram-ci') },
});
