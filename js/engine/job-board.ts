// How threads that share memory divide a job. Each has a run of its parts to itself, so that it meets the same rows of a
// tensor from one step to the next, and takes from the others' runs when its own is used up.

/** See src/bindings/runner.cpp. */
export type DoPart = (job: number, part: number, parts: number, thread: number) => void;

// The board's cells. A thread's count of unclaimed parts follows them, on a cache line of its own.
const SERIAL = 0;
const JOB = 1;
const PARTS = 2;
const UNFINISHED = 3;
const SLEEPERS = 4;
const FAILED = 5;
const CELLS_OF_A_LINE = 16;

const PARTS_OF_A_THREAD = 6;
/** The steps of a run follow each other within microseconds, and waking a thread takes far longer than that. */
const AWAKE_MS = 0.5;
/** No part takes nearly this long, so the thread that has it must have died. */
const PATIENCE_MS = 60_000;

export const newBoard = (threads: number): Int32Array =>
  new Int32Array(new SharedArrayBuffer((threads + 1) * CELLS_OF_A_LINE * Int32Array.BYTES_PER_ELEMENT));

const threadsOf = (board: Int32Array) => board.length / CELLS_OF_A_LINE - 1;
const cellOf = (thread: number) => (thread + 1) * CELLS_OF_A_LINE;
const runEnd = (board: Int32Array, thread: number) => Math.floor((board[PARTS]! * (thread + 1)) / threadsOf(board));

/** A job cannot end while one of its parts is claimed, so the board still describes it after a claim. */
function takeParts(board: Int32Array, thread: number, doPart: DoPart): void {
  const threads = threadsOf(board);
  for (let turn = 0; turn < threads; turn++) {
    const owner = (thread + turn) % threads;
    for (let left; (left = Atomics.load(board, cellOf(owner))) > 0;) {
      if (Atomics.compareExchange(board, cellOf(owner), left, left - 1) !== left) continue;
      try {
        doPart(board[JOB]!, runEnd(board, owner) - left, board[PARTS]!, thread);
      } catch {
        Atomics.store(board, FAILED, 1);
      }
      Atomics.sub(board, UNFINISHED, 1);
    }
  }
}

/** Spins, as a page's own thread may not sleep. False if the time runs out first. */
function spinUntil(isOver: () => boolean, milliseconds: number): boolean {
  for (let deadline; ;) {
    for (let turn = 0; turn < 500; turn++) if (isOver()) return true;
    if (performance.now() > (deadline ??= performance.now() + milliseconds)) return false;
  }
}

/** For thread 0. It needs no helper: what none has claimed, it does itself. */
export function lead(board: Int32Array, job: number, tasks: number, doPart: DoPart): void {
  const threads = threadsOf(board);
  board[JOB] = job;
  board[PARTS] = board[UNFINISHED] = Math.min(tasks, threads * PARTS_OF_A_THREAD);
  for (let thread = 0; thread < threads; thread++)
    Atomics.store(board, cellOf(thread), runEnd(board, thread) - runEnd(board, thread - 1));
  Atomics.add(board, SERIAL, 1);
  if (Atomics.load(board, SLEEPERS) > 0) Atomics.notify(board, SERIAL);
  takeParts(board, 0, doPart);
  if (!spinUntil(() => Atomics.load(board, UNFINISHED) === 0, PATIENCE_MS) || Atomics.load(board, FAILED))
    throw new Error('one of its threads has died');
}

/** For every other thread, until its worker is ended. */
export function help(board: Int32Array, thread: number, doPart: DoPart): never {
  for (;;) {
    const serial = Atomics.load(board, SERIAL);
    takeParts(board, thread, doPart);
    if (spinUntil(() => Atomics.load(board, SERIAL) !== serial, AWAKE_MS)) continue;
    Atomics.add(board, SLEEPERS, 1);
    Atomics.wait(board, SERIAL, serial);
    Atomics.sub(board, SLEEPERS, 1);
  }
}
