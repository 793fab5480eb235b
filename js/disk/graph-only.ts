// A graph that is written without weights fits the input's chunks. If the output folder holds weights, it must end up
// with exactly those.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planOf } from '../loader/expand.js';
import { haveSameContent, holdsBytes, sizeOfFile } from './contents.js';
import { isEntryFile } from './earlier-model.js';
import type { ModelOnDisk } from './read-model.js';
import { type Files, Obstacle } from './replace-files.js';

export interface GraphWeights {
  /** Chunks of the input that must be written beside the graph. */
  copies: Files;
  /** Chunks in the output folder that fit the graph as they are. */
  kept: string[];
}

const totalSize = (folder: string, names: string[]) =>
  names.reduce((total, name) => total + (sizeOfFile(join(folder, name)) ?? NaN), 0);

/** As the core reads them: from chunk_0.dat only if there are not enough without it. */
function chunksOfInput({ chunkNames }: ModelOnDisk, needed: string[]): string[] {
  return needed.every((name) => chunkNames.includes(name)) ? needed : chunkNames.slice(0, needed.length);
}

export function weightsForGraph(
  json: Uint8Array,
  folder: string,
  earlier: Set<string>,
  input: ModelOnDisk,
): GraphWeights {
  const { chunks, bytes } = planOf(JSON.parse(new TextDecoder().decode(json)) as Parameters<typeof planOf>[0]);
  const needed = Array.from({ length: chunks }, (_, index) => `chunk_${index + 1}.dat`);
  const weights: GraphWeights = { copies: {}, kept: [] };
  const holdsWeights = needed.some((name) => existsSync(join(folder, name))) || ![...earlier].every(isEntryFile);
  if (!holdsWeights || bytes === 0) return weights;

  const sources = chunksOfInput(input, needed);
  if (sources.length === chunks && totalSize(input.folder, sources) === bytes) {
    needed.forEach((name, index) => {
      const source = join(input.folder, sources[index]!);
      if (haveSameContent(join(folder, name), source)) weights.kept.push(name);
      else weights.copies[name] = readFileSync(source);
    });
    return weights;
  }

  // With nothing to compare them to, chunks of the right size are trusted, unless they go with another graph of ours:
  // folding changes the values of weights, and often not their size.
  const servesAnother = needed.some((name) => earlier.has(name)) && !holdsBytes(join(folder, 'model.json'), json);
  if (!servesAnother && totalSize(folder, needed) === bytes) return { copies: {}, kept: needed };
  throw new Obstacle(
    'it holds weights that may not fit the new graph, and the input has none to replace them with',
    "Put the input's chunks beside the input, or choose an empty folder.",
  );
}
