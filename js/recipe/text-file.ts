export const NOT_UTF_8 = 'it is not text in UTF-8';

/** Undefined unless the file is text in UTF-8. `decode` throws if it is not, except that UTF-16 passes with zero bytes. */
export function textOf(file: Uint8Array, decode: (bytes: Uint8Array) => string): string | undefined {
  try {
    return file.includes(0) ? undefined : decode(file);
  } catch {
    return undefined;
  }
}
