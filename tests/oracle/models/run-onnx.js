// Runs ONNX files of one model in ONNX Runtime Web, and prints JSON. It is a program, as a bad file can abort the runtime.
//   node run-onnx.js judge|time MODEL_FOLDER FILE...
import { join } from 'node:path';
import { readJson, referee } from './folders.js';

const ROUNDS = 3;
const MS_FOR_A_ROUND = 1000;
const MOST_RUNS = 25;

const [task, folder, ...files] = process.argv.slice(2);
const { openRuntimes } = await referee('runtimes.mjs');
const { answerFault } = await referee('zoo-answers.mjs');
const runtimes = await openRuntimes();
const { inputs } = readJson(join(folder, 'case.json'));
const run = (file, runs) => runtimes.run(file, { shape: [1, 1, 1, 1], inputs, runs });

async function judge() {
  const answer = await run(files[0], 1);
  return { fault: answer.errors[0] ?? answerFault(readJson(join(folder, 'expected.json')), answer) };
}

/** The files take turns, and the best round counts, so that a busy moment favours neither. */
async function time() {
  // The first session also pays for starting the runtime.
  const { predictMs } = await run(files[0], 1);
  const runs = Math.min(MOST_RUNS, Math.ceil(MS_FOR_A_ROUND / predictMs));
  const best = files.map(() => ({ sessionMs: Infinity, predictMs: Infinity }));
  for (let round = 0; round < (predictMs > 10 * MS_FOR_A_ROUND ? 1 : ROUNDS); round++) {
    for (const [i, file] of files.entries()) {
      const times = await run(file, runs);
      best[i].sessionMs = Math.min(best[i].sessionMs, times.initMs);
      best[i].predictMs = Math.min(best[i].predictMs, times.predictMs);
    }
  }
  return best;
}

console.log(JSON.stringify(await { judge, time }[task]()));
