// Runs a Paddle.js model as its users do today: in the runtime's own Runner, through the runtime's own loader.
import type { TensorInfo } from 'paddlejs-opt';
import type { Backend, Tensor } from 'paddlejs-opt/run';
import type { Original } from './job.js';
import { startPaddleJs } from './webgl.js';

function leavesOf(value: unknown): number[] {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [];
}

/** Several outputs come as [{ name: values }, ...]; one comes as its values, or as rows of them. */
function outputsOf(answer: unknown, declared: TensorInfo[]): Tensor[] {
  const parts = declared.length > 1 ? (answer as unknown[]) : [answer];
  return declared.map(({ name, shape }, index) => {
    const data = Float32Array.from(leavesOf(parts[index]));
    // The number of detections is open until the model has run.
    const fixed = shape.reduce((product, size) => product * Math.abs(size), 1);
    return { name, data, shape: shape.map((size) => (size < 0 ? Math.floor(data.length / fixed) : size)) };
  });
}

export function stockRunners(halfFloats: boolean) {
  const { Runner, env } = startPaddleJs(halfFloats);
  // The runtime logs a shader that does not compile, and carries on to a meaningless answer.
  let complaint: string | undefined;
  console.error = (message: unknown) => (complaint ??= String(message));

  return async ({ files, entry, inputs, outputs }: Original): Promise<Backend['run']> => {
    env.set('fetch', async (path: string, { type }: { type?: string }): Promise<unknown> => {
      const file = files.get(path.slice(1));
      if (!file) throw new Error(`it needs ${path.slice(1)}`);
      return type === 'arrayBuffer' ? file.arrayBuffer() : (JSON.parse(await file.text()) as unknown);
    });
    const [fc, fh, fw] = [1, 1, 1, ...inputs[0]!.shape].slice(-3);
    const runner = new Runner({ modelPath: `/${entry}`, modelName: entry, feedShape: { fc, fh, fw } });
    await runner.init();
    return async (feeds) => {
      const answer = await runner.predictWithFeed([{ ...Object.values(feeds)[0], name: 'image' }]);
      if (complaint !== undefined) throw new Error(complaint);
      return outputsOf(answer, outputs);
    };
  };
}
