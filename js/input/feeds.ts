// Turns what the caller gives to `run` into one checked tensor for each input.
import { UsageError } from '../common/errors.js';
import type { Feed, Input, Inputs, TensorInfo } from '../types.js';

/** Our own copy, in the type that the core takes for its input. */
interface OwnFeed extends Feed {
  data: Float32Array | Float64Array;
}

export const countOf = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

const isValues = (given: object): given is ArrayLike<number> => Array.isArray(given) || ArrayBuffer.isView(given);
const isFeed = (given: object): given is Feed => 'data' in given && 'shape' in given;

/** An open batch is 1 unless it is the only open size. The number of values settles one more. */
function shapeFor(count: number, declared: readonly number[]): number[] {
  const shape = declared.map((size, axis) => (axis === 0 && declared.lastIndexOf(-1) > 0 ? Math.abs(size) : size));
  const isSettled = shape.indexOf(-1) === shape.lastIndexOf(-1);
  return shape.map((size) => (size < 0 && isSettled ? count / -countOf(shape) : size));
}

function fits(shape: readonly number[], declared: readonly number[]): boolean {
  // Paddle.js pads every shape with leading ones.
  const padded = (sizes: readonly number[]) => [...Array<number>(9).fill(1), ...sizes].slice(-9);
  const wanted = padded(declared);
  return padded(shape).every((size, axis) => Number.isInteger(size) && size >= 0 && [-1, size].includes(wanted[axis]!));
}

function feedFor({ name, dtype, shape: declared }: TensorInfo, given: Input | undefined): OwnFeed {
  if (!given || typeof given !== 'object' || !(isValues(given) || isFeed(given))) {
    throw new UsageError(`The input "${name}" needs values: an array, a typed array or { shape, data }.`);
  }
  const { data, shape } = isValues(given) ? { data: given, shape: shapeFor(given.length, declared) } : given;
  if (shape.includes(-1)) throw new UsageError(`The input "${name}" has open sizes: give it as { shape, data }.`);
  if (!fits(shape, declared) || countOf(shape) !== data.length) {
    const described = `${data.length} values${isValues(given) ? '' : ` as [${shape.join()}]`}`;
    throw new UsageError(`The input "${name}" is [${declared.join()}], which ${described} do not fit.`);
  }
  // A copy, since the call may have to wait its turn.
  const copy = dtype === 'float32' ? new Float32Array(data) : Float64Array.from(data, Number);
  return { shape: declared.map((_, axis) => shape[shape.length - declared.length + axis] ?? 1), data: copy };
}

export function feedsFor(inputs: readonly TensorInfo[], given: Inputs): Record<string, OwnFeed> {
  const names = inputs.map(({ name }) => name);
  const isBare = !given || typeof given !== 'object' || isValues(given) || isFeed(given);
  const byName = (isBare ? { [names[0]!]: given } : given) as Record<string, Input>;
  if ((isBare && names.length > 1) || Object.keys(byName).some((name) => !names.includes(name))) {
    throw new UsageError(`Give the model's inputs by name. They are: ${names.join(', ')}.`);
  }
  return Object.fromEntries(inputs.map((input) => [input.name, feedFor(input, byName[input.name])]));
}
