// Runs a model in the published Paddle.js runtime, unpatched. Its state is global, so this needs a worker to itself.
import '@paddlejs/paddlejs-backend-webgl';
import { Runner, env } from '@paddlejs/paddlejs-core';
import { loadModel } from 'paddlejs-opt/loader';
import { problem } from '../problem.js';
import { type Feed, type Output, type PaddleJsJob, type Run, measure } from './run.js';

function leavesOf(value: unknown): number[] {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [];
}

/** Several outputs come as [{ name: values }, ...]; one comes as its values, or as rows of them. */
function outputsOf(answer: unknown, shapes: number[][]): Output[] {
  const parts = shapes.length > 1 ? (answer as unknown[]) : [answer];
  return parts.map((part, index) => {
    const [values, declared] = [Float64Array.from(leavesOf(part)), shapes[index] ?? []];
    // The number of detections is open until the model has run.
    const fixed = declared.reduce((product, size) => product * Math.abs(size), 1);
    return { values, shape: declared.map((size) => (size < 0 ? Math.floor(values.length / fixed) : size)) };
  });
}

function fileAt({ files }: PaddleJsJob, path: string): Blob {
  const file = files.get(path.slice(1));
  if (!file) throw new Error(`it needs ${path.slice(1)}`);
  return file;
}

/** The part of a runner's options that says where the model is. Either loader is served from memory. */
async function sourceOf(job: PaddleJsJob) {
  const modelPath = `/${job.entry}`;
  if (job.isPacked) return loadModel(modelPath, { fetch: (path) => Promise.resolve(new Response(fileAt(job, path))) });
  env.set('fetch', async (path: string, { type }: { type?: string }): Promise<unknown> => {
    const file = fileAt(job, path);
    return type === 'arrayBuffer' ? file.arrayBuffer() : (JSON.parse(await file.text()) as unknown);
  });
  return { modelPath };
}

export function runPaddleJs(job: PaddleJsJob, feed: Feed): Promise<Run> {
  if (typeof OffscreenCanvas === 'undefined' || !new OffscreenCanvas(1, 1).getContext('webgl')) {
    throw problem('no-webgl', 'this browser offers no WebGL to workers', {
      hint: 'Turn on graphics acceleration, or use a newer browser. The download is not affected.',
    });
  }
  env.set('canvas', new OffscreenCanvas(1, 1));
  env.set('canvas2d', new OffscreenCanvas(1, 1));
  const [fc, fh, fw] = [1, 1, 1, ...feed.shape].slice(-3) as [number, number, number];
  const start = async () => {
    const runner = new Runner({ ...(await sourceOf(job)), feedShape: { fc, fh, fw } });
    await runner.init();
    return (): Promise<unknown> => runner.predictWithFeed([{ name: 'image', data: feed.values, shape: feed.shape }]);
  };
  return new Promise((resolve, reject) => {
    // The runtime logs a shader that does not compile, and carries on to a meaningless answer.
    console.error = (message: unknown) => reject(problem('run-failed', String(message).split('\n')[0]!));
    measure(start, (answer) => outputsOf(answer, job.outputShapes)).then(resolve, reject);
  });
}
