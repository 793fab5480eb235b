// Drives a stock Firefox through Marionette, its own WebDriver protocol. Playwright needs commands that the ESR lacks.
const { spawn } = require('node:child_process');
const { on, once } = require('node:events');
const { connect } = require('node:net');
const { scratchFolder } = require('./index.cjs');

const PATIENCE_MS = 120_000;

/** Each message is its length in bytes, a colon, and JSON. */
async function* messagesFrom(socket) {
  let pending = Buffer.alloc(0);
  for await (const bytes of socket) {
    pending = Buffer.concat([pending, bytes]);
    const start = pending.indexOf(':') + 1;
    const end = start + Number(pending.subarray(0, start - 1));
    if (start === 0 || pending.length < end) continue;
    yield JSON.parse(pending.subarray(start, end));
    pending = pending.subarray(end);
  }
}

async function portOf(firefox) {
  for await (const [text] of on(firefox.stdout, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) })) {
    const [, port] = /Listening on port (\d+)/.exec(text) ?? [];
    if (port) return Number(port);
  }
}

function profileWith(preferences) {
  const lines = Object.entries(preferences).map((pair) => `user_pref(${pair.map((each) => JSON.stringify(each))});`);
  return scratchFolder({ 'user.js': lines.join('\n') });
}

/** What is downloaded goes to the folder `downloads`. */
async function launchFirefox(program, downloads) {
  const profile = profileWith({
    'marionette.port': 0,
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'intl.accept_languages': 'en-US',
  });
  const firefox = spawn(program, ['--headless', '--marionette', '--profile', profile], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(firefox, 'spawn');
  const socket = connect(await portOf(firefox), '127.0.0.1');
  const messages = messagesFrom(socket);
  await messages.next(); // The greeting.

  async function send(command, parameters = {}) {
    const json = JSON.stringify([0, 0, command, parameters]);
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = (await messages.next()).value;
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  }

  /** Waits for the element. */
  async function find(selector) {
    const using = selector.startsWith('//') ? 'xpath' : 'css selector';
    return { id: Object.values(await send('WebDriver:FindElement', { using, value: selector }))[0] };
  }

  await send('WebDriver:NewSession', { timeouts: { implicit: PATIENCE_MS } });
  return {
    find,
    open: (url) => send('WebDriver:Navigate', { url }),
    run: (action, ...args) => send('WebDriver:ExecuteScript', { script: `(${action})(...arguments)`, args }),
    click: async (selector) => send('WebDriver:ElementClick', await find(selector)),
    text: async (selector) => send('WebDriver:GetElementText', await find(selector)),
    close: () => Promise.all([once(firefox, 'exit'), send('Marionette:Quit')]),
  };
}

module.exports = { launchFirefox };
