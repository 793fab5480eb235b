// The page's server, and what the page hands to its user. None of it depends on the browser.
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { join, relative } = require('node:path');
const { unzipSync } = require('fflate');
const { root, scratchFolder } = require('./index.cjs');

/** Starts what `npm run web` starts, on a free port and from a build of its own. */
async function serveSite() {
  const folder = join(scratchFolder(), 'site');
  const options = { cwd: root, env: { ...process.env, SITE: folder }, stdio: ['ignore', 'pipe', 2] };
  const server = spawn(process.execPath, ['web/serve.js', '--port', '0'], options);
  const [line] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  const [url] = /http\S+/.exec(line);
  return { url, folder, stop: () => server.kill() };
}

/** Pastes the page's command into a shell beside `inputs`. Gives the files of `output`, and expects no others. */
function filesWrittenBy(command, output, inputs) {
  const folder = scratchFolder(inputs);
  const before = fs.readdirSync(folder);
  const script = command.replace(/^npx paddlejs-opt /, '"$0" "$1" ');
  execFileSync('sh', ['-c', script, process.execPath, join(root, 'dist/cli.js')], { cwd: folder, stdio: 'pipe' });
  expect(fs.readdirSync(folder).sort()).toEqual([...before, output].sort());
  const path = join(folder, output);
  if (output.endsWith('.onnx')) return { [output]: fs.readFileSync(path) };
  const paths = fs.readdirSync(path, { recursive: true }).map((name) => join(path, name));
  const files = paths.filter((each) => fs.statSync(each).isFile());
  return Object.fromEntries(files.map((file) => [relative(path, file), fs.readFileSync(file)]));
}

/** The files of a download by name, unzipped. */
function filesInDownload(name, path) {
  const bytes = fs.readFileSync(path);
  const files = name.endsWith('.zip') ? unzipSync(bytes) : { [name]: bytes };
  return Object.fromEntries(Object.entries(files).map(([each, content]) => [each, Buffer.from(content)]));
}

module.exports = { filesInDownload, filesWrittenBy, serveSite };
