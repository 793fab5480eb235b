// Gets a model's files from wherever the application has them.
import { UsageError } from '../common/errors.js';
import { joined } from '../common/join-bytes.js';
import {
  type LoadOptions,
  type ModelLocation,
  download,
  downloadModel,
  readPieces,
  splitLocation,
} from '../loader/download.js';
import { checkChunks, hashesOf } from '../loader/hashes.js';
import type { ModelJson, StoredModel } from '../loader/expand.js';
import type { Bytes } from '../types.js';
import { viewOf } from '../common/value-kinds.js';

/** What `require()` gives for a mini-program's `model.js`. The first version of that file had no `read`. */
interface MiniProgramModule {
  load(options: LoadOptions): Promise<{ modelObj: object }>;
  read?(options: LoadOptions): Promise<StoredModel>;
}

/** Files by name, such as the result of `optimize()`. `entry` names the model's own file if several could be it. */
interface ModelInMemory {
  files: Readonly<Record<string, Bytes>>;
  entry?: string;
  /** `model.json`, already parsed. */
  model?: object;
}

export type ModelSource =
  /** The URL of a folder, of its `model.json` or of an `.onnx` file, or the bundler plugin's import. */
  ModelLocation | ModelInMemory | MiniProgramModule;

/** Large files stay in the pieces in which they arrived. */
export type ModelFiles = StoredModel | { onnx: Uint8Array[] };

const isOnnx = (name: string) => /\.onnx$/i.test(name);

export const isInMemory = (source: ModelSource): source is ModelInMemory => !!(source as ModelInMemory | null)?.files;

export function isOneOnnxFile(source: ModelSource): boolean {
  if (!source || (typeof source === 'object' && 'load' in source)) return false;
  const names = isInMemory(source) ? Object.keys(source.files) : splitLocation(source).slice(0, 1);
  return names.length === 1 && isOnnx(names[0]!);
}

function amongFiles({ files, entry, model }: ModelInMemory): ModelFiles {
  const name = entry ?? (files['model.json'] ? 'model.json' : Object.keys(files).find(isOnnx)) ?? '';
  const file = files[name];
  if (!file) throw new UsageError('The files hold neither a model.json nor an .onnx file.');
  if (isOnnx(name)) return { onnx: [viewOf(file).slice()] };
  const json = (model ?? JSON.parse(new TextDecoder().decode(file))) as ModelJson;
  const chunkAt = (number: number) => files[name.replace(/[^/]*$/, `chunk_${number}.dat`)];
  const chunks = [];
  // The oldest models count from zero, and have no hashes.
  for (let number = chunkAt(0) && !hashesOf(json) ? 0 : 1, chunk; (chunk = chunkAt(number)); number++) {
    chunks.push(viewOf(chunk));
  }
  checkChunks(json, chunks);
  return { json, chunks: [joined(chunks)] };
}

async function fromMiniProgram(module: MiniProgramModule, options: LoadOptions): Promise<StoredModel> {
  if (module.read) return module.read(options);
  const { model, params } = (await module.load(options)).modelObj as { model: ModelJson; params: Float32Array };
  return { json: model, chunks: [viewOf(params.slice(0))] };
}

function downloadOnnx(path: string, query: string, options: LoadOptions): Promise<Uint8Array[]> {
  return download(path, query, options, (response) => {
    // A compressed response declares less than it gives.
    const declared = Number(response.headers.get('content-length'));
    let loaded = 0;
    return readPieces(response, (length) => {
      loaded += length;
      options.onProgress?.({ loaded, total: Math.max(declared, loaded) });
    });
  });
}

async function read(source: ModelSource, options: LoadOptions): Promise<ModelFiles> {
  if (!source) throw new UsageError('Name a model: its URL, its import or its files.');
  if (isInMemory(source)) return amongFiles(source);
  if (typeof source === 'object' && 'load' in source) return fromMiniProgram(source, options);
  const [path, query] = splitLocation(source);
  return isOnnx(path) ? { onnx: await downloadOnnx(path, query, options) } : downloadModel(source, options);
}

/** The chunks have been checked, and are no longer cut as they were stored, so their hashes are left out. */
export async function filesOf(source: ModelSource, options: LoadOptions): Promise<ModelFiles> {
  const files = await read(source, options);
  if ('onnx' in files || !hashesOf(files.json)) return files;
  return { ...files, json: { ...files.json, optimizer: { ...files.json.optimizer, chunkHashes: undefined } } };
}
