import { join } from 'node:path';
import { optimize } from 'paddlejs-opt';
import { root } from '../../scripts/shell.js';
import support from '../support/index.cjs';

export const shared = join(root, '../shared');

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The times of each action, in milliseconds. They take turns, so that a busy moment hits them alike. */
export async function timesOf(actions, { runs, warmUp = 1 }) {
  const times = actions.map(() => []);
  for (let run = -warmUp; run < runs; run++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      await action();
      if (run >= 0) times[index].push(performance.now() - start);
    }
  }
  return times;
}

export const medianTimes = async (actions, counts) => (await timesOf(actions, counts)).map(median);

export const INPUT_SHAPES = { ocr_det_mobile_v2: [1, 3, 640, 640], ocr_v3_rec: undefined };

/** Optimizing a published Paddle.js model, and its baseline: the least that any tool would do with those files. */
export function optimizingTasks(name) {
  const { 'model.json': json, 'chunk_1.dat': chunk } = support.readFolder(join(shared, 'models/paddlejs', name));
  const text = json.toString();
  return [
    () => optimize({ files: { 'model.json': json, 'chunk_1.dat': chunk } }, { inputShape: INPUT_SHAPES[name] }),
    () => [JSON.stringify(JSON.parse(text)), Uint8Array.prototype.slice.call(chunk)],
  ];
}
