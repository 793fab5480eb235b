// Runs a Paddle.js model on the application's Paddle.js.
import { UsageError } from '../../../common/errors.js';
import { countOf } from '../../../input/feeds.js';
import { type LoadedModel, type StoredModel, runnerOptionsOf } from '../../../loader/expand.js';
import type { Recipe } from '../../../recipe/types.js';
import type { PaddleJsModel } from '../../../types.js';
import type { Backend, Tensor } from '../../backend.js';
import { deviceBeside } from './device.js';
import { openLeanSession } from './lean-session.js';
import { FORCE_HALF_FLOATS, precisionFor } from './precision.js';
import { type Globals, type PaddleJs, type Runner, withSettings } from './runtime.js';
import type { Gpu, Session } from './session.js';

type Var = PaddleJsModel['vars'][string];
/** A model that has not been through the optimizer may list its vars in an array, and lack a `feedShape`. */
type Document = Pick<PaddleJsModel, 'ops' | 'multiOutputs'> & {
  vars: Record<string, Var> | Var[];
  feedShape?: { fc?: number; fh: number; fw: number };
  postOps?: { outputs: Record<string, string[]> }[];
  recipe?: Recipe;
};

const INPUT = 'image';
const BOX_COLUMNS = 6;

const varNamed = ({ vars }: Document, key: string) =>
  Array.isArray(vars) ? vars.find(({ name }) => name === key) : vars[key];

function inputShapeOf(model: Document, given?: readonly number[]): number[] {
  const { feedShape } = model;
  const shape = feedShape ? [feedShape.fc ?? 3, feedShape.fh, feedShape.fw] : (given ?? varNamed(model, INPUT)?.shape);
  if (!shape) throw new UsageError("This model does not record its input's shape: pass { inputShape }.");
  return [1, ...[1, 1, ...shape].slice(-3)];
}

/** A function from what a Runner gives to the model's outputs. */
function outputsReader(model: Document): (result: unknown) => Tensor[] {
  const { multiOutputs, postOps, ops } = model;
  const tensor = (name: string, shape: number[], values: unknown): Tensor => ({
    name,
    shape: [...shape],
    data: new Float32Array((values as number[]).slice(0, countOf(shape))),
  });
  if (multiOutputs && postOps?.length) {
    const name = postOps[0]!.outputs.Out![0]!;
    return (rows) => [tensor(name, [(rows as number[][]).length, BOX_COLUMNS], (rows as number[][]).flat())];
  }
  if (multiOutputs) {
    type Parts = Record<string, unknown>[];
    return (parts) => multiOutputs.map(({ name, shape }, index) => tensor(name, shape, (parts as Parts)[index]![name]));
  }
  const name = ops.find(({ type }) => type === 'fetch')!.inputs.X![0]!;
  const shape = [...varNamed(model, name)!.shape];
  return (values) => [tensor(name, shape, values)];
}

function newRunner(paddlejs: PaddleJs, modelObj: LoadedModel['modelObj'], shape: number[], modelName: string): Runner {
  const [, fc, fh, fw] = shape;
  // A Runner makes a 2D canvas for its own resizing, which a worker cannot do and we do not need.
  const settings = { canvas2d: { getContext: () => null } };
  const options = { modelObj, modelName, feedShape: { fc, fh, fw } };
  return withSettings(paddlejs, settings, () => new paddlejs.Runner(options) as Runner);
}

/** Nothing if this device's GPU would not give the model's right answer. */
export async function gpuFor(paddlejs: PaddleJs, isSafeInHalves: boolean): Promise<Gpu | undefined> {
  if (!paddlejs.Runner || !paddlejs.env) throw new UsageError('paddlejs must be the module @paddlejs/paddlejs-core.');
  const globals = globalsOf(paddlejs);
  if (globals && globals.backend !== 'webgl') {
    throw new UsageError(
      "Import '@paddlejs/paddlejs-backend-webgl' before you open a model. No other backend runs it.",
    );
  }
  const stock = globals?.backendInstance;
  const isFamiliar = stock && [stock.texturesMap, stock.attachFrameBuffer].every(Boolean);
  if (!isFamiliar) return { paddlejs, usesHalfFloats: !!paddlejs.env.get(FORCE_HALF_FLOATS) };
  const device = await deviceBeside(paddlejs, stock);
  const precision = precisionFor(paddlejs, device, isSafeInHalves);
  if (precision === 'too low') return undefined;
  return { paddlejs, insides: { globals, device }, usesHalfFloats: precision === 'half' };
}

/** The runtime exposes its globals only once a Runner has been constructed, so this constructs an empty one. */
function globalsOf(paddlejs: PaddleJs): Globals | undefined {
  newRunner(paddlejs, { model: {}, params: [] }, [1, 1, 1, 1], 'model');
  return (paddlejs.env.get('ns') as { GLOBALS?: Globals } | undefined)?.GLOBALS;
}

let stockRunners = 0;

async function openStockSession(paddlejs: PaddleJs, loaded: LoadedModel, shape: number[]): Promise<Session> {
  const runner = newRunner(paddlejs, loaded.modelObj, shape, `paddlejs-opt-${++stockRunners}`);
  await runner.init();
  // The runtime has no way to free anything.
  return { run: (data) => runner.predictWithFeed([{ name: INPUT, data, shape }]), dispose() {} };
}

export async function openOnPaddleJs(gpu: Gpu, stored: StoredModel, inputShape?: readonly number[]): Promise<Backend> {
  const { paddlejs } = gpu;
  const loaded = runnerOptionsOf(stored);
  const model = loaded.modelObj.model as Document;
  const shape = inputShapeOf(model, inputShape);
  const readOutputs = outputsReader(model);
  // The optimizer shares textures by giving vars one name. We can share more if each has its own.
  if (!Array.isArray(model.vars)) for (const [key, each] of Object.entries(model.vars)) each.name = key;

  const runner = newRunner(paddlejs, { model, params: loaded.modelObj.params as unknown }, shape, 'model');
  const session = (await openLeanSession(gpu, runner)) ?? (await openStockSession(paddlejs, loaded, shape));
  return {
    inputs: [{ name: INPUT, dtype: 'float32', shape }],
    recipe: model.recipe,
    gpuBytes: session.gpuBytes,
    run: async (feeds) => readOutputs(await session.run(feeds[INPUT]!.data as Float32Array)),
    dispose: () => Promise.resolve(session.dispose()),
  };
}
