// Starts worker.ts, which answers each message in turn.
import code from '#engine-worker';
import { ModelError } from '../common/errors.js';
import type { Failure, Order, Report } from './worker.js';
import type { Host } from './types.js';

export class ThreadDeath extends Error {}

export interface Correspondent {
  /** Rejects with a ThreadDeath if the worker has died, or does before it answers. */
  ask<T>(order: Order, transfer?: ArrayBuffer[]): Promise<T>;
  stop(): void;
}

const errorOf = ({ message, diagnostics }: Failure) => (diagnostics ? new ModelError(diagnostics) : new Error(message));

export function startWorker(host: Host): Correspondent {
  const waiting: { resolve(value: never): void; reject(cause: Error): void }[] = [];
  let death: ThreadDeath | undefined;
  const onDeath = (cause: Error) => {
    death ??= new ThreadDeath(`A worker of the engine has stopped: ${cause.message}`);
    for (const call of waiting.splice(0)) call.reject(death);
  };
  const onMessage = (message: unknown) => {
    const report = message as Report;
    if ('failure' in report) waiting.shift()?.reject(errorOf(report.failure));
    else waiting.shift()?.resolve(report.result as never);
  };
  const thread = host.startThread(code, { onMessage, onDeath });
  return {
    ask: (order, transfer) =>
      new Promise((resolve, reject) => {
        if (death) throw death;
        waiting.push({ resolve, reject });
        try {
          thread.post(order, transfer);
        } catch (cause) {
          onDeath(cause as Error);
        }
      }),
    stop() {
      onDeath(new Error('its model was disposed of'));
      thread.stop();
    },
  };
}
