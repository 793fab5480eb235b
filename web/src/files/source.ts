// A model's files as the library takes them.
import type { OptimizeOptions } from 'paddlejs-opt';
import type { PageOptions } from '../settings.js';
import { type Files, filesWhere, folderOf, readAll, readBytes } from './model-files.js';

export interface Source {
  files: Files;
  entry?: string;
}

/** Only what lies in the model's own folder, which is all that the command line would see. */
export const ownFiles = ({ files, entry = '' }: Source): Files =>
  filesWhere(files, (path) => path.startsWith(folderOf(entry)));

export const modelInput = async (source: Source) => ({ files: await readAll(ownFiles(source)), entry: source.entry });

export async function withLabels({ labels, ...options }: PageOptions, { files }: Source): Promise<OptimizeOptions> {
  return { ...options, labels: labels === undefined ? undefined : await readBytes(labels, files.get(labels)!) };
}
