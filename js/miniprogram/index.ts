// `paddlejs-opt/miniprogram`: the library inside a WeChat mini-program.
import { UsageError, messageOf } from '../common/errors.js';
import { createLibrary } from '../library/library.js';
import { decodeUtf8, encodeUtf8 } from './utf8.js';

export { ModelError, UsageError } from '../common/errors.js';
export { expandModel } from '../loader/index.js';
export type * from '../types.js';

declare const WXWebAssembly: {
  instantiate(path: string, imports: object): Promise<WebAssembly.Instance | { instance: WebAssembly.Instance }>;
};

/** Where the developer tools' "Build npm" puts it. */
const DEFAULT_PATH = '/miniprogram_npm/paddlejs-opt/core.wasm.br';

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary({
  load(path = DEFAULT_PATH) {
    if (typeof path !== 'string') {
      return Promise.reject(new UsageError('In a mini-program, wasm must be a path in the package.'));
    }
    return Promise.resolve(async (imports) => {
      try {
        const result = await WXWebAssembly.instantiate(path, imports);
        return 'instance' in result ? result.instance : result;
      } catch (cause) {
        const reason = (cause as { errMsg?: string }).errMsg ?? messageOf(cause);
        throw new Error(`Could not load ${path}: ${reason}. Give its path in the package to init({ wasm }).`);
      }
    });
  },
  encode: encodeUtf8,
  decode: decodeUtf8,
});
