// From a model's JSON and the bytes of its chunks to what the runtime takes. docs/weights.md describes the format.
import { decodeHalves } from '../common/half-floats.js';
import { joined } from '../common/join-bytes.js';

/** Spread it into the options of `new Runner()`. It serves any number of runners. */
export interface LoadedModel {
  /** The runtime prefers a path to `modelObj`, so this clears any that the caller has spread into the same options. */
  modelPath: undefined;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- must fit whichever types the caller has for the runtime
  modelObj: { model: any; params: any };
}

interface Var {
  shape: number[];
  persistable?: boolean;
  data?: number[];
}

type Encoding = [bits: number, rows: number, columns: number];

export interface ModelJson {
  chunkNum?: number;
  /** A packed model has a message here, which makes the stock runtime fail instead of reading garbage. */
  vars: Var[] | Record<string, Var> | string;
  packedVars?: Record<string, Var>;
  packing?: { version: number; chunks: number; tensors: Encoding[] };
  fallback?: { chunks: number; bytes: number };
  /** The first releases wrote the package's name here, as text, which has none of these. */
  optimizer?: {
    /** The CRC-32 of each chunk, in hexadecimal. */
    chunkHashes?: string[];
    /** The conversion has measured that the model answers right on a device with half floats. */
    halfFloatsSafe?: boolean;
  };
}

/** A model as its files have it: its parsed `model.json`, and the bytes of its chunks in order, cut anywhere. */
export interface StoredModel {
  json: ModelJson;
  chunks: readonly Uint8Array[];
}

const storedBytes = (count: number, [bits, rows, columns]: Encoding) =>
  Math.ceil((2 * (rows + columns) + (count * bits) / 8) / 4) * 4;

/** What must be fetched for a model, and where each weight lies in it. */
export function planOf(json: ModelJson) {
  const { packing, packedVars, ...model } = json;
  if (packing && packing.version !== 1) {
    throw new Error(`Weights are packed in version ${packing.version}: update paddlejs-opt.`);
  }
  model.vars = packedVars ?? model.vars;
  if (typeof model.vars !== 'object') throw new Error(model.vars ?? 'This is not a Paddle.js model.');
  const chunks = packing?.chunks ?? model.chunkNum ?? 0;
  let bytes = 0;
  let values = 0;
  const weights = Object.values(model.vars)
    .filter(({ persistable }) => persistable)
    .map(({ shape, data }, index) => {
      const count = shape.reduce((a, b) => a * b, 1);
      const encoding = packing?.tensors[index] ?? ([32, 0, 0] as Encoding);
      const weight = { count, encoding, from: bytes, to: values, inline: chunks ? undefined : data };
      if (!weight.inline) bytes += storedBytes(count, encoding);
      values += count;
      return weight;
    });
  return { model, chunks, bytes, values, weights };
}

function decode(buffer: ArrayBuffer, from: number, [bits, rows, columns]: Encoding, out: Float32Array): void {
  const count = out.length;
  const start = from + 2 * (rows + columns);
  if (bits === 16) {
    decodeHalves(new Uint16Array(buffer, start, count), out);
  } else {
    out.set(new (bits === 8 ? Int8Array : Float32Array)(buffer, start, count));
  }
  // A scale is the upper half of a float32.
  const upperHalves = new Uint32Array(new Uint16Array(buffer, from, rows + columns));
  const scales = new Float32Array(upperHalves.map((half) => half << 16).buffer);
  const run = count / rows / columns;
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const scale = scales[row]! * scales[rows + column]!;
      for (const end = i + run; i < end; i++) out[i]! *= scale;
    }
  }
}

export function checkSize(needed: number, held: number): void {
  if (held !== needed) throw new Error(`The model's weights take ${needed} bytes, but its chunks hold ${held}.`);
}

export function runnerOptionsOf({ json, chunks }: StoredModel): LoadedModel {
  const { model, bytes, values, weights } = planOf(json);
  const stored = joined(chunks);
  checkSize(bytes, stored.length);

  const isPlain = weights.every(({ encoding, inline }) => encoding[0] === 32 && !inline);
  const floats = isPlain ? new Float32Array(stored.buffer) : new Float32Array(values);
  for (const { count, encoding, from, to, inline } of isPlain ? [] : weights) {
    if (inline) floats.set(inline, to);
    else decode(stored.buffer, from, encoding, floats.subarray(to, to + count));
  }
  const text = JSON.stringify(model);
  return {
    modelPath: undefined,
    modelObj: {
      // A runner destroys the model that it is given.
      get model(): unknown {
        return JSON.parse(text) as unknown;
      },
      // The runtime would copy a typed array number by number. A plain array it only slices, so ours gives views.
      params: Object.assign([], { slice: (start: number, end: number) => floats.subarray(start, end) }),
    },
  };
}
