// Whether a list of labels fits a number of classes. One line too many or too few gives every later class a wrong name.

/** A recognizer's characters, as a file that was split at its line feeds may give them too. */
export function charactersIn(labels: readonly string[]): string[] {
  const characters = labels.map((label) => label.replace(/^\uFEFF|\r$/g, ''));
  while (characters[characters.length - 1] === '') characters.pop();
  return characters;
}

/** Describes the first line that no dictionary would have. */
function strayLineIn(characters: readonly string[]): string | undefined {
  const isLong = (character = '') => Array.from(character).length > 1;
  const longOnes = characters.filter(isLong).length;
  const seen = new Set<string>();
  for (const [index, character] of characters.entries()) {
    const isAtAnEnd = index === 0 || index === characters.length - 1;
    if (character === '') return `line ${index + 1} is empty`;
    if (longOnes === 1 && isAtAnEnd && isLong(character)) return `line ${index + 1} is more than one character`;
    // The space that PaddleOCR adds may be written out, also after a dictionary that lists one.
    const isAddedSpace = character === ' ' && index === characters.length - 1;
    if (seen.has(character) && !isAddedSpace) return `line ${index + 1} repeats ${JSON.stringify(character)}`;
    seen.add(character);
  }
  return undefined;
}

/**
 * What is wrong with a recognizer's dictionary, if anything. Class 0 is the blank between characters, and most
 * recognizers have a last class for the space. A stray line makes their dictionary as long as that of one without.
 */
export function dictionaryFault(characters: readonly string[], classes: number): string | undefined {
  if (characters.length === classes - 2) return undefined;
  const stray = characters.length === classes - 1 ? strayLineIn(characters) : undefined;
  if (characters.length === classes - 1 && !stray) return undefined;
  return (
    `the recognizer needs ${classes - 2} characters, or ${classes - 1} if it reads no spaces, ` +
    `but there are ${characters.length}${stray ? `, and ${stray}` : ''}`
  );
}

/** What is wrong with the names of classes, if anything. `counts` are the lengths that would fit, the usual one first. */
export function classNamesFault(labels: readonly string[], counts: readonly number[]): string | undefined {
  if (counts.includes(labels.length)) return undefined;
  const empty = labels.indexOf('');
  const cause = empty < 0 ? '' : `, and line ${empty + 1} is empty`;
  return `the model has ${counts[0]} classes, but there are ${labels.length} labels${cause}`;
}
