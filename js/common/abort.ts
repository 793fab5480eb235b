/**
 * Starts jobs that belong together, and aborts the rest as soon as one fails. They also follow the caller's `signal`.
 * A mini-program has no AbortController, and no download of ours to abort either.
 */
export async function allOrAbort<T>(
  signal: AbortSignal | undefined,
  start: (signal?: AbortSignal) => Promise<T>[],
): Promise<T[]> {
  const own = typeof AbortController === 'function' ? new AbortController() : undefined;
  const follow = () => own?.abort(signal?.reason);
  if (signal?.aborted) follow();
  signal?.addEventListener('abort', follow);
  try {
    return await Promise.all(start(own?.signal ?? signal));
  } catch (cause) {
    own?.abort();
    throw cause;
  } finally {
    signal?.removeEventListener('abort', follow);
  }
}
