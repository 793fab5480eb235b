// The code of every worker. It is bundled into a string, so no bundler has to find it and it also starts from a CDN.
import { type ModelError, messageOf } from '../common/errors.js';
import type { Diagnostic, Inputs } from '../types.js';
import { openIn, startInstance } from './instance.js';
import { type DoPart, help } from './job-board.js';
import type { EngineModel, EngineOptions } from './types.js';

export type Order =
  | { helpIn: WebAssembly.Module; memory: WebAssembly.Memory; board: Int32Array; thread: number }
  | { openIn: WebAssembly.Module; pieces: readonly Uint8Array[]; options: EngineOptions }
  | { run: Inputs };

export interface Failure {
  message: string;
  diagnostics?: Diagnostic[];
}

export type Report = { result: unknown } | { failure: Failure };

declare const self: {
  onmessage: (event: { data: Order }) => void;
  postMessage(report: Report, transfer?: ArrayBufferLike[]): void;
};

let model: EngineModel | undefined;

/** A helper only computes, so it has no use for the module's imports. */
function helperImports(module: WebAssembly.Module, memory: WebAssembly.Memory): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  const refuse = () => {
    throw new Error('A helper called out of its module.');
  };
  for (const { module: group, name, kind } of WebAssembly.Module.imports(module))
    (imports[group] ??= {})[name] = kind === 'memory' ? memory : refuse;
  return imports;
}

async function obey(order: Order): Promise<void> {
  if ('helpIn' in order) {
    const { exports } = await WebAssembly.instantiate(order.helpIn, helperImports(order.helpIn, order.memory));
    self.postMessage({ result: undefined });
    help(order.board, order.thread, exports.do_part as DoPart);
  } else if ('openIn' in order) {
    const core = await startInstance((imports) => WebAssembly.instantiate(order.openIn, imports));
    model = await openIn(core, order.pieces, order.options);
    self.postMessage({ result: { inputs: model.inputs, recipe: model.recipe, classCount: model.classCount } });
  } else {
    const result = await model!.run(order.run);
    self.postMessage(
      { result },
      result.outputs.map(({ data }) => data.buffer),
    );
  }
}

let last = Promise.resolve();
self.onmessage = ({ data }) => {
  last = last
    .then(() => obey(data))
    .catch((cause: ModelError) =>
      self.postMessage({ failure: { message: messageOf(cause), diagnostics: cause.diagnostics } }),
    );
};
