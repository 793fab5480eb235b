// Fetches a Paddle.js model's files. Both the loader and `paddlejs-opt/run` ship this to every page, so it stays small.
import { allOrAbort } from '../common/abort.js';
import { sizeOf } from '../common/join-bytes.js';
import { type ModelJson, type StoredModel, checkSize, planOf } from './expand.js';
import { WrongChunkError, chunkName, hasHash, hashesOf } from './hashes.js';

export interface LoadOptions {
  /** Bytes of weights. */
  onProgress?: (progress: { loaded: number; total: number }) => void;
  signal?: AbortSignal;
  /** In place of the global one: for headers, or for a cache. */
  fetch?: (url: string, init: { signal?: AbortSignal; cache?: 'reload' }) => Promise<Response>;
}

/** `reload` goes past the browser's cache, and replaces what that holds. */
type RequestOptions = LoadOptions & { cache?: 'reload' };

/** A URL, or a `?paddlejs` import. */
export type ModelLocation = string | URL | { modelPath: string };

/** The query is kept apart, as every file of the model needs it. */
export function splitLocation(source: ModelLocation): [path: string, query: string] {
  const location = (source as { modelPath?: string }).modelPath ?? (source as string | URL).toString();
  const [, path = '', query = ''] = /([^?#]*)([^#]*)/.exec(location)!;
  return [path, query];
}

export async function download<T>(
  path: string,
  query: string,
  { signal, cache, fetch: request = fetch }: RequestOptions,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  try {
    const response = await request(path + query, { signal, ...(cache && { cache }) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await read(response);
  } catch (cause) {
    throw signal?.aborted ? cause : new Error(`Could not load ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** `onPiece` hears the length of each piece as it arrives. */
export async function readPieces(response: Response, onPiece: (length: number) => void): Promise<Uint8Array[]> {
  const pieces: Uint8Array[] = [];
  const add = (piece: Uint8Array) => {
    pieces.push(piece);
    onPiece(piece.length);
  };
  const reader = response.body?.getReader?.();
  if (!reader) add(new Uint8Array(await response.arrayBuffer()));
  else for (let next; !(next = await reader.read()).done;) add(next.value);
  return pieces;
}

/**
 * The plain URL comes first, as a signed one or a service worker's list may allow no other. If that gives the wrong bytes,
 * the next request passes the browser's cache. The last has a URL of its own, which passes a CDN's or a service worker's.
 */
async function downloadChunk(
  path: string,
  query: string,
  hash: string | undefined,
  options: LoadOptions,
  count: (bytes: number) => void,
): Promise<Uint8Array[]> {
  const attempt = async (search: string, cache?: 'reload') => {
    const pieces = await download(path, search, { ...options, cache }, (response) => readPieces(response, count));
    if (hash === undefined || hasHash(pieces, hash)) return pieces;
    count(-sizeOf(pieces));
  };
  const pieces =
    (await attempt(query)) ??
    (await attempt(query, 'reload')) ??
    // A server may refuse the added parameter, and the wrong chunk is then still what there is to report.
    (await attempt(`${query ? `${query}&` : '?'}crc32=${hash}`, 'reload').catch(() =>
      options.signal?.throwIfAborted(),
    ));
  if (!pieces) throw new WrongChunkError(path);
  return pieces;
}

async function withChunks(json: ModelJson, folder: string, query: string, options: LoadOptions): Promise<StoredModel> {
  const { chunks: length, bytes: total } = json.fallback ?? planOf(json);
  let loaded = 0;
  const count = (bytes: number) => {
    loaded += bytes;
    options.onProgress?.({ loaded, total });
  };
  count(0);
  const chunks = await allOrAbort(options.signal, (signal) =>
    Array.from({ length }, (_, index) =>
      downloadChunk(folder + chunkName(index), query, hashesOf(json)?.[index], { ...options, signal }, count),
    ),
  );
  checkSize(total, loaded);
  return { json, chunks: chunks.flat() };
}

export async function downloadModel(source: ModelLocation, options: LoadOptions): Promise<StoredModel> {
  const [path, query] = splitLocation(source);
  const jsonPath = path.endsWith('.json') ? path : path.replace(/\/?$/, '/model.json');
  const folder = jsonPath.replace(/[^/]*$/, '');
  const downloadJson = (cache?: 'reload') =>
    download(jsonPath, query, { ...options, cache }, (response) => response.json() as Promise<ModelJson>);
  const json = await downloadJson();
  return withChunks(json, folder, query, options).catch(async (cause: unknown) => {
    if (!(cause instanceof WrongChunkError)) throw cause;
    // The chunks may be the new files, and model.json the stale one.
    const fresh = await downloadJson('reload');
    if (String(hashesOf(fresh)) === String(hashesOf(json))) throw cause;
    return withChunks(fresh, folder, query, options);
  });
}
