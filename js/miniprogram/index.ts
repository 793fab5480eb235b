// `paddlejs-opt/miniprogram`: the library inside a WeChat mini-program.
import { createLibrary } from '../library/library.js';
import { miniProgramPlatform } from './platform.js';

export { ModelError, UsageError } from '../common/errors.js';
export { expandModel } from '../loader/index.js';
export type * from '../types.js';

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary(
  miniProgramPlatform('core.wasm.br'),
);
