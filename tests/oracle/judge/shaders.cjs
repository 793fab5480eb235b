// Runs Paddle.js models for the judge. The browser is by far its slowest part, so answers can be remembered on disk.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { join } = require('node:path');
const { deserialize, serialize } = require('node:v8');
const { openRuntime } = require('../../support/runtime.cjs');

const RUNTIME_VERSIONS = ['core', 'backend-webgl'].map(
  (name) => require(`@paddlejs/paddlejs-${name}/package.json`).version,
);

function digestOf(files, input) {
  const hash = createHash('sha256').update(JSON.stringify([RUNTIME_VERSIONS, Object.keys(files), input]));
  Object.values(files).forEach((bytes) => hash.update(bytes));
  return hash.digest('hex');
}

/** Without a `folder`, nothing is remembered. The browser starts when it is first needed. */
function openShaders(folder) {
  let runtime;
  if (folder) fs.mkdirSync(folder, { recursive: true });
  return {
    async run(files, input) {
      const path = folder && join(folder, digestOf(files, input));
      if (path && fs.existsSync(path)) return deserialize(fs.readFileSync(path));
      runtime ??= await openRuntime();
      const answer = await runtime.run(files, input);
      if (path && answer.errors.length === 0) fs.writeFileSync(path, serialize(answer));
      return answer;
    },
    close: () => runtime?.close(),
  };
}

module.exports = { openShaders };
