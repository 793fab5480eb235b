// Output that stays in the core's memory, so that the command can write a large model without holding it twice.

/** Gets each file in pieces, which are valid only until it returns. It must not call the library. */
export type Receiver = (files: Record<string, Uint8Array[]>) => void;

/** Keeps places rather than views, as a view goes empty when the memory grows. */
export class LentFiles {
  private readonly files: [name: string, places: [offset: number, length: number][]][] = [];

  begin(name: string): void {
    this.files.push([name, []]);
  }

  append(piece: Uint8Array): void {
    this.files[this.files.length - 1]?.[1].push([piece.byteOffset, piece.length]);
  }

  within(memory: ArrayBufferLike): Record<string, Uint8Array[]> {
    return Object.fromEntries(
      this.files.map(([name, places]) => [name, places.map((place) => new Uint8Array(memory, ...place))]),
    );
  }
}
