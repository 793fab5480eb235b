// Runs that do not depend on each other, in workers that each hold the whole model. This is for pages that cannot share
// memory. There is one worker at first, and another starts whenever a run has to wait.
import { UsageError } from '../common/errors.js';
import { sizeOf } from '../common/join-bytes.js';
import { type CheckedFeed, feedsFor } from '../input/feeds.js';
import type { EvaluateResult } from '../types.js';
import type { Order } from './worker.js';
import type { EngineModel, EngineOptions, Host } from './types.js';
import { type Correspondent, ThreadDeath, startWorker } from './workers.js';

/** What all the copies of a model's file may come to. There is always one. */
const MOST_BYTES = 128 << 20;

type Description = Pick<EngineModel, 'inputs' | 'recipe' | 'classCount'>;

interface Run {
  feeds: Record<string, CheckedFeed>;
  resolve(result: EvaluateResult): void;
  reject(cause: unknown): void;
}

class Lanes {
  private readonly workers = new Set<Correspondent>();
  private readonly idle: Correspondent[] = [];
  private readonly waiting: Run[] = [];
  private starting = 0;

  /** `opening` holds the file, and is dropped once no more workers may start. */
  constructor(
    private readonly host: Host,
    private opening: Order | undefined,
    private left: number,
  ) {}

  async add(): Promise<Description> {
    const order = this.opening!;
    if (--this.left === 0) this.opening = undefined;
    const worker = startWorker(this.host);
    this.workers.add(worker);
    this.starting++;
    try {
      const description = await worker.ask<Description>(order);
      this.idle.push(worker);
      return description;
    } catch (cause) {
      this.remove(worker);
      throw cause;
    } finally {
      this.starting--;
      this.dispatch();
    }
  }

  run(feeds: Run['feeds']): Promise<EvaluateResult> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ feeds, resolve, reject });
      this.dispatch();
    });
  }

  stop(): void {
    this.opening = undefined;
    this.idle.length = 0;
    for (const worker of this.workers) this.remove(worker);
    this.dispatch();
  }

  private remove(worker: Correspondent): void {
    if (this.workers.delete(worker)) worker.stop();
  }

  private dispatch(): void {
    while (this.waiting.length > 0 && this.idle.length > 0) void this.give(this.waiting.shift()!, this.idle.pop()!);
    // If a further worker cannot start, the others do its share.
    if (this.waiting.length > this.starting && this.opening) this.add().catch(() => this.dispatch());
    if (this.workers.size > 0 || this.opening) return;
    for (const run of this.waiting.splice(0))
      run.reject(new Error("The engine's workers have stopped. Open the model again."));
  }

  private async give(run: Run, worker: Correspondent): Promise<void> {
    try {
      const buffers = Object.values(run.feeds).map(({ data }) => data.buffer as ArrayBuffer);
      run.resolve(await worker.ask({ run: run.feeds }, buffers));
    } catch (cause) {
      if (cause instanceof ThreadDeath) this.remove(worker);
      run.reject(cause);
    }
    if (this.workers.has(worker)) this.idle.push(worker);
    this.dispatch();
  }
}

function modelOn(lanes: Lanes, description: Description, count: number): EngineModel {
  let isOpen = true;
  let last: Promise<unknown> = Promise.resolve();
  return {
    ...description,
    lanes: count,
    async run(given) {
      if (!isOpen) throw new UsageError('This model has been disposed of.');
      const feeds = feedsFor(description.inputs, given);
      for (const feed of Object.values(feeds)) feed.data = feed.data.slice();
      const result = lanes.run(feeds);
      // Answers come in the order of the calls, so that a later frame is never drawn before an earlier one.
      await (last = Promise.allSettled([last, result]).then(() => undefined));
      return result;
    },
    dispose() {
      isOpen = false;
      lanes.stop();
    },
  };
}

/** Gives nothing if no worker can start, as under a strict content security policy. */
export async function openInLanes(
  host: Host,
  module: WebAssembly.Module,
  pieces: readonly Uint8Array[],
  options: EngineOptions & { threads: number },
): Promise<EngineModel | undefined> {
  const count = Math.max(Math.min(options.threads, Math.floor(MOST_BYTES / sizeOf(pieces))), 1);
  const lanes = new Lanes(host, { openIn: module, pieces, options }, count);
  try {
    return modelOn(lanes, await lanes.add(), count);
  } catch (cause) {
    if ((cause as Error).name === 'ModelError') throw cause;
    return undefined;
  }
}
