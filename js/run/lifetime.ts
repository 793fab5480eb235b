import { UsageError } from '../common/errors.js';

/** Keeps something open until the calls that were made before `dispose` have ended, and refuses later ones. */
export interface Lifetime {
  /** `call` starts at once. */
  during: <T>(call: () => Promise<T>) => Promise<T>;
  dispose: () => Promise<void>;
}

export function lifetimeOf(free: () => Promise<unknown>, refusal: string): Lifetime {
  let calls: Promise<unknown> = Promise.resolve();
  let disposal: Promise<void> | undefined;
  return {
    async during(call) {
      if (disposal) throw new UsageError(refusal);
      const result = call();
      // Keeps no result alive, as that may be a large picture.
      calls = Promise.all([calls, result.catch(() => {})]).then(() => {});
      return result;
    },
    dispose: () => (disposal ??= calls.then(async () => void (await free()))),
  };
}
