import type { Backend } from '../backend.js';

/**
 * Maps the items, with one more under way than the backend has lanes, so that none of them waits for its next input.
 * After a failure nothing more is begun, and what has begun ends before this does.
 */
export async function inLanes<Item, Result>(
  { lanes = 0 }: Backend,
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const failures: unknown[] = [];
  let next = 0;
  async function lane() {
    while (next < items.length && failures.length === 0) {
      const index = next++;
      results[index] = await work(items[index]!);
    }
  }
  await Promise.all(Array.from({ length: lanes + 1 }, () => lane().catch((cause) => failures.push(cause))));
  if (failures.length > 0) throw failures[0];
  return results;
}
