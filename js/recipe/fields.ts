// The settings of one step or section of a toolkit's file. It keeps track of those that were read, so that none is
// passed over by oversight.
import { isRecord } from '../common/value-kinds.js';

/** Something in the file that we cannot do. The message names it. */
export class Unsupported extends Error {}

const NOTHING = /^(|~|null|none)$/i;
const LARGEST_SIZE = 16384;

/** Also takes a fraction such as `1./255.`, which the toolkits evaluate as Python. */
function toNumber(value: unknown): number {
  const parts = typeof value === 'string' ? value.split('/').map((part) => Number(part.trim() || NaN)) : [];
  return parts.length === 1 ? parts[0]! : parts.length === 2 ? parts[0]! / parts[1]! : NaN;
}

const isSize = (size: number) => Number.isInteger(size) && size > 0 && size <= LARGEST_SIZE;

const isNothing = (value: unknown) => value === null || (typeof value === 'string' && NOTHING.test(value));

export class Fields {
  private readonly values: Map<string, unknown>;
  private readonly unread: Set<string>;

  constructor(
    readonly name: string,
    values: unknown,
  ) {
    this.values = new Map(Object.entries(isRecord(values) ? values : {}));
    this.unread = new Set(this.keys.filter((key) => this.has(key)));
  }

  /** Also those that have no value. */
  get keys(): string[] {
    return [...this.values.keys()];
  }

  has(key: string): boolean {
    return !isNothing(this.values.get(key) ?? null);
  }

  /** For settings that make no difference to a prediction. */
  ignore(...keys: string[]): void {
    for (const key of keys) this.unread.delete(key);
  }

  refuse(key: string): never {
    const value = this.take(key);
    const shown = [value].flat().map((item) => (typeof item === 'string' ? item : '...'));
    throw new Unsupported(
      value === undefined
        ? `${this.name} without ${key}`
        : `${this.name} with ${key}: ${shown.join(', ').slice(0, 60)}`,
    );
  }

  refuseUnread(): void {
    for (const key of this.unread) this.refuse(key);
  }

  take(key: string): unknown {
    this.unread.delete(key);
    return this.has(key) ? this.values.get(key) : undefined;
  }

  section(key: string): Fields {
    return new Fields(key, this.take(key));
  }

  list(key: string): unknown[] {
    const value = this.take(key) ?? [];
    return Array.isArray(value) ? value : this.refuse(key);
  }

  text(key: string): string | undefined {
    const value = this.take(key);
    return value === undefined || typeof value === 'string' ? value : this.refuse(key);
  }

  /** Undefined if there are none. */
  texts(key: string): string[] | undefined {
    const texts = this.list(key).map((item) =>
      typeof item === 'string' ? item : item === null ? '' : this.refuse(key),
    );
    return texts.length > 0 ? texts : undefined;
  }

  /** Looks a word up, whatever its case. Here `none` is a word like any other. */
  choice<T>(key: string, choices: Record<string, T>, fallback: T): T {
    const word = (this.text(key) ?? this.values.get(key)) as string | null | undefined;
    const found = Object.entries(choices).find(([name]) => name === word?.toLowerCase());
    return found ? found[1] : this.has(key) ? this.refuse(key) : fallback;
  }

  flag(key: string, fallback: boolean): boolean {
    return this.choice(
      key,
      { true: true, yes: true, on: true, 1: true, false: false, no: false, off: false, 0: false },
      fallback,
    );
  }

  /** Refuses a switch that is not as we do it. */
  expect(key: string, value: boolean): void {
    if (this.flag(key, value) !== value) this.refuse(key);
  }

  /** A single number counts as a list of one. */
  numbers(key: string): number[] | undefined {
    const value = this.take(key);
    const numbers = value === undefined ? undefined : [value].flat().map(toNumber);
    return !numbers || (numbers.length > 0 && numbers.every(Number.isFinite)) ? numbers : this.refuse(key);
  }

  number(key: string): number | undefined {
    const numbers = this.numbers(key);
    return numbers && numbers.length > 1 ? this.refuse(key) : numbers?.[0];
  }

  /** One value for all channels, or one for each of three. */
  colors(key: string, fallback: readonly number[]): readonly number[] {
    const values = this.numbers(key) ?? fallback;
    return [1, 3].includes(values.length) ? values : this.refuse(key);
  }

  /** A number of pixels, where the toolkits write 0 or -1 for "no limit". */
  limit(key: string): number | undefined {
    const size = this.number(key);
    return size === undefined || size <= 0 ? undefined : isSize(size) ? size : this.refuse(key);
  }

  size(key: string, fallback?: number): number {
    return this.limit(key) ?? fallback ?? this.refuse(key);
  }

  /** Two sizes, or one for both. Of three, the first is the number of channels. The toolkits differ in the order. */
  sides(key: string, order: 'width first' | 'height first', fallback?: number): { width: number; height: number } {
    const sizes = this.numbers(key) ?? [fallback ?? NaN];
    if (sizes.length > 3 || !sizes.every(isSize)) this.refuse(key);
    const [first = 0, second = first] = sizes.slice(-2);
    return order === 'width first' ? { width: first, height: second } : { width: second, height: first };
  }
}
