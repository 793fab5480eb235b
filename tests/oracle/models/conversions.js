// Converts a zoo model to ONNX, with paddlejs-opt or with its peer, and measures the file.
// A conversion is { file, bytes, convertMs, nodes, invalid?, fault? }, or { failure } if no file came of it.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { oracleFolder, pythonOf } from '../../../scripts/oracle/python.js';
import { root, stop } from '../../../scripts/shell.js';
import { cache } from '../../../scripts/toolchain.js';
import { environmentFor, readJson, tryPython, withWeights } from './folders.js';

const PEERS = { paddle2: 'Paddle2ONNX 1', paddle3: 'Paddle2ONNX 2' };

function fileFor(side, folder) {
  fs.mkdirSync(join(cache, 'peers', side), { recursive: true });
  return join(cache, 'peers', side, `${basename(folder)}.onnx`);
}

/** Times the whole command, start-up included, as a user waits for it. `convert` gives the reason if it fails. */
function timed(file, convert) {
  fs.rmSync(file, { force: true });
  const started = performance.now();
  const failure = convert();
  const convertMs = performance.now() - started;
  if (failure || !fs.existsSync(file)) return { failure: failure ?? 'it wrote no file' };
  // The newer of the two environments' checkers.
  const checked = tryPython('paddle2', 'models.check_onnx', [file]);
  if (checked.failure) return { failure: checked.failure };
  return { file, bytes: fs.statSync(file).size, convertMs, ...JSON.parse(checked.stdout)[0] };
}

function runOnnx(task, folder, files) {
  const script = join(oracleFolder, 'models/run-onnx.js');
  const { status, stdout } = spawnSync(process.execPath, [script, task, folder, ...files], { encoding: 'utf8' });
  return status === 0 ? JSON.parse(stdout.trim().split('\n').at(-1)) : undefined;
}

export const isRight = ({ file, fault }) => Boolean(file) && !fault;

/** Adds `fault` if the file does not give Paddle's answer. */
export function judged(folder, conversion) {
  if (!conversion.file) return conversion;
  return { ...conversion, ...(runOnnx('judge', folder, [conversion.file]) ?? { fault: 'the runtime crashed' }) };
}

/** Adds `sessionMs` and `predictMs` to the conversions that are right. */
export function withRunTimes(folder, conversions) {
  const right = conversions.filter(isRight);
  const times =
    right.length > 0 &&
    runOnnx(
      'time',
      folder,
      right.map(({ file }) => file),
    );
  return conversions.map((each) => ({ ...each, ...times?.[right.indexOf(each)] }));
}

export async function convertWithOurs(folder) {
  const [cli, source, file] = [join(root, 'dist/cli.js'), await withWeights(folder), fileFor('ours', folder)];
  if (!fs.existsSync(cli)) stop('Build first: npm run build');
  return timed(file, () => {
    const { status, stderr } = spawnSync(process.execPath, [cli, source, '-o', file], { encoding: 'utf8' });
    if (status !== 0) return /^error.*/m.exec(stderr)?.[0] ?? `it stopped with ${status}`;
  });
}

/** The peer gets the version that was made for the model's format, and the other if that one fails or errs. */
async function bestOfPeer(folder) {
  const source = await withWeights(folder);
  const attempts = [];
  for (const environment of new Set([environmentFor(folder), 'paddle3'])) {
    pythonOf(environment); // Installing is no part of the time.
    const file = fileFor(environment, folder);
    const conversion = timed(file, () => tryPython(environment, 'models.peer', [source, file]).failure);
    attempts.push({ by: PEERS[environment], ...judged(folder, conversion) });
    if (isRight(attempts.at(-1))) return attempts.at(-1);
  }
  return attempts.find(({ file }) => file) ?? attempts[0];
}

/** The peer's conversion, judged. It is kept until `fresh` asks for another. */
export async function convertWithPeer(folder, { fresh = false } = {}) {
  const record = join(cache, 'peers', `${basename(folder)}.json`);
  if (fresh || !fs.existsSync(record)) fs.writeFileSync(record, JSON.stringify(await bestOfPeer(folder)));
  return readJson(record);
}
