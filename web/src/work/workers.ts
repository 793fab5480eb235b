// Hands out workers. Ending one is the only way to get its memory back: WebAssembly's never shrinks, and Paddle.js never
// frees a texture. But starting one means compiling the core, so one waits a little in case another task follows.

const WAIT_MS = 3000;

let waiting: { worker: Worker; timer: ReturnType<typeof setTimeout> } | undefined;

export const newWorker = (): Worker => new Worker(new URL('worker.js', import.meta.url), { type: 'module' });

function takeWaiting(): Worker | undefined {
  const { worker, timer } = waiting ?? {};
  clearTimeout(timer);
  waiting = undefined;
  return worker;
}

export const anyWorker = (): Worker => takeWaiting() ?? newWorker();

/** For a worker that has finished its task, and is fit for another. */
export function keepAWhile(worker: Worker): void {
  if (waiting) return worker.terminate();
  waiting = { worker, timer: setTimeout(() => takeWaiting()?.terminate(), WAIT_MS) };
}
