// The engine for a mini-program, on one thread. WeChat refuses the module where it has no SIMD.
import { miniProgramPlatform } from '../miniprogram/platform.js';
import { openIn, startInstance } from './instance.js';
import type { Engine } from './types.js';

/** Only making an instance shows whether the module works here, so the result holds one, and serves one model. */
export async function loadEngine(): Promise<Engine> {
  const core = await startInstance(await miniProgramPlatform('engine-simd.wasm.br').load(undefined));
  return { open: (pieces, options) => openIn(core, pieces, options) };
}
