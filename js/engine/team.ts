// One run on several threads, where they can share memory. The calling thread is one of them.
import { openIn, startInstance } from './instance.js';
import { type DoPart, lead, newBoard } from './job-board.js';
import type { EngineModel, EngineOptions, Host } from './types.js';
import { type Correspondent, startWorker } from './workers.js';

export interface SharedModule {
  module: WebAssembly.Module;
  pages: number;
}

/** A shared memory reserves all of its addresses at once, and a phone may refuse the full 4 GB. */
const MOST_PAGES = [65536, 32768, 16384];

function sharedMemory(initial: number): WebAssembly.Memory {
  for (const maximum of MOST_PAGES) {
    try {
      return new WebAssembly.Memory({ initial, maximum, shared: true });
    } catch {
      // The next is smaller.
    }
  }
  throw new Error('There is no room for a shared memory.');
}

/** Gives nothing if the threads cannot be had. */
export async function openWithTeam(
  host: Host,
  { module, pages }: SharedModule,
  pieces: readonly Uint8Array[],
  options: EngineOptions & { threads: number },
): Promise<EngineModel | undefined> {
  const helpers: Correspondent[] = [];
  const stop = () => helpers.forEach((helper) => helper.stop());
  const board = newBoard(options.threads);
  let memory: WebAssembly.Memory;
  try {
    memory = sharedMemory(pages);
    while (helpers.length + 1 < options.threads) helpers.push(startWorker(host));
    // Each new instance writes the module's first data into the memory, so all of them come before any code has run.
    await Promise.all(helpers.map((helper, index) => helper.ask({ helpIn: module, memory, board, thread: index + 1 })));
  } catch {
    return void stop();
  }
  try {
    let doPart: DoPart;
    const core = await startInstance(async (imports) => {
      const instance = await WebAssembly.instantiate(module, { ...imports, env: { ...imports.env, memory } });
      doPart = instance.exports.do_part as DoPart;
      return instance;
    });
    const share = (job: number, tasks: number) => lead(board, job, tasks, doPart);
    return endingAlso(await openIn(core, pieces, options, { size: options.threads, share }), helpers);
  } catch (cause) {
    stop();
    throw cause;
  }
}

/** A function of its own, so that a model that has been disposed of keeps neither its file nor its memory alive. */
function endingAlso(model: EngineModel, helpers: Correspondent[]): EngineModel {
  return {
    ...model,
    dispose() {
      for (const helper of helpers.splice(0)) helper.stop();
      model.dispose();
    },
  };
}
