/** Starts a job once all that were given before it have ended, well or not. */
export type Queue = <T>(job: () => Promise<T>) => Promise<T>;

export function newQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  const forget = () => {};
  return (job) => {
    const result = last.then(job);
    last = result.then(forget, forget);
    return result;
  };
}
