// How a mini-program loads WebAssembly, and turns text into bytes.
import { UsageError, messageOf } from '../common/errors.js';
import type { Platform } from '../core/platform.js';
import { decodeUtf8, encodeUtf8 } from './utf8.js';

declare const WXWebAssembly: {
  instantiate(path: string, imports: object): Promise<WebAssembly.Instance | { instance: WebAssembly.Instance }>;
};

/** Where the developer tools' "Build npm" puts our files. */
const FOLDER = '/miniprogram_npm/paddlejs-opt/';

export const miniProgramPlatform = (file: string): Platform => ({
  load(path = FOLDER + file) {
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
