// Runs each task that it is sent, and answers.
import { diagnosticsOf } from '../problem.js';
import type { Answer, Question } from './client.js';
import { createTasks } from './tasks.js';

const answer = (message: Answer) => postMessage(message);
const fail = (cause: unknown) => answer({ diagnostics: diagnosticsOf(cause) });
const tasks = createTasks((progress) => answer({ progress }));

// The Paddle.js loader drops its failures, and would leave its caller waiting for ever.
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  fail(event.reason);
});

addEventListener('message', ({ data: { task, args } }: MessageEvent<Question>) => {
  const perform = tasks[task] as (...args: unknown[]) => Promise<unknown>;
  perform(...args).then((value) => answer({ value }), fail);
});
