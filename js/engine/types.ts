import type { Evaluator } from '../types.js';

export interface EngineOptions {
  /** Nothing leaves the choice to the engine. */
  threads?: number;
  /** A recognizer then gives only each step's best class, and its probability. */
  bestClass?: boolean;
}

export interface EngineModel extends Evaluator {
  /** Set if it gives only the best class. */
  classCount?: number;
  /** How many runs it can work on at once. */
  lanes: number;
}

export interface Engine {
  /** The ONNX file comes in the pieces in which it was downloaded. */
  open(pieces: readonly Uint8Array[], options: EngineOptions): Promise<EngineModel>;
}

/** A worker that runs worker.ts. */
export interface Thread {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  stop(): void;
}

export interface ThreadListener {
  onMessage(message: unknown): void;
  onDeath(cause: Error): void;
}

/** What differs between pages and Node. */
export interface Host {
  relaxedUrl(): URL;
  simdUrl(): URL;
  download(url: URL): Promise<ArrayBuffer | Uint8Array>;
  cores: number;
  sharesMemory: boolean;
  startThread(code: string, listener: ThreadListener): Thread;
}
