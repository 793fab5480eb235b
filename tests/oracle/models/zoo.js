// Copies the zoo into the cache, with Paddle's answers.
import { basename, join } from 'node:path';
import { describeAnswer, writeAnswer } from './answers.js';
import { answeredZoo, copyModel, modelsIn, shared } from './folders.js';

export async function zoo(names) {
  for (const source of modelsIn(join(shared, 'zoo'), names)) {
    const copy = copyModel(source, answeredZoo);
    const failure = await writeAnswer(copy, join(source, 'expected.json'));
    console.log(`${basename(copy)}: ${failure ? `FAILED: ${failure}` : describeAnswer(copy)}`);
    if (failure) process.exitCode = 1;
  }
  console.log(`The answers are in ${answeredZoo}`);
}
