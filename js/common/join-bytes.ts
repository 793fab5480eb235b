export const sizeOf = (pieces: readonly (Uint8Array | ArrayBuffer)[]): number =>
  pieces.reduce((sum, piece) => sum + piece.byteLength, 0);

/** The pieces end to end, in a buffer of their own. */
export function joined(pieces: readonly (Uint8Array | ArrayBuffer)[]): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(sizeOf(pieces));
  pieces.reduce((offset, piece) => {
    all.set('length' in piece ? piece : new Uint8Array(piece), offset);
    return offset + piece.byteLength;
  }, 0);
  return all;
}
