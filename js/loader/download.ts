// Fetches a Paddle.js model's files. Both the loader and `paddlejs-opt/run` ship this to every page, so it stays small.
import { type ModelJson, type StoredModel, planOf } from './expand.js';

export interface LoadOptions {
  /** Bytes of weights. */
  onProgress?: (progress: { loaded: number; total: number }) => void;
  signal?: AbortSignal;
  /** In place of the global one: for headers, or for a cache. */
  fetch?: (url: string, init: { signal?: AbortSignal }) => Promise<Response>;
}

/** A URL, or a `?paddlejs` import. */
export type ModelLocation = string | URL | { modelPath: string };

/** The query is kept apart, as every file of the model needs it. */
export function splitLocation(source: ModelLocation): [path: string, query: string] {
  const location = (source as { modelPath?: string }).modelPath ?? (source as string | URL).toString();
  const [, path = '', query = ''] = /([^?#]*)(.*)/.exec(location)!;
  return [path, query];
}

export async function download<T>(
  path: string,
  query: string,
  { signal, fetch: request = fetch }: LoadOptions,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  try {
    const response = await request(path + query, { signal });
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

export async function downloadModel(source: ModelLocation, options: LoadOptions): Promise<StoredModel> {
  const [path, query] = splitLocation(source);
  const jsonPath = path.endsWith('.json') ? path : path.replace(/\/?$/, '/model.json');
  const json = await download(jsonPath, query, options, (response) => response.json() as Promise<ModelJson>);
  const { chunks, bytes: total } = json.fallback ?? planOf(json);
  let loaded = 0;
  const count = (length: number) => {
    loaded += length;
    options.onProgress?.({ loaded, total });
  };
  count(0);
  const downloads = Array.from({ length: chunks }, (_, index) =>
    download(jsonPath.replace(/[^/]*$/, `chunk_${index + 1}.dat`), query, options, (response) =>
      readPieces(response, count),
    ),
  );
  return { json, chunks: (await Promise.all(downloads)).flat() };
}
