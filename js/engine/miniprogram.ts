// The engine for a mini-program. WeChat refuses this module where it has no SIMD, and the plain core then runs the model.
import { miniProgramPlatform } from '../miniprogram/platform.js';
import { moduleLoader } from './module.js';

export const loadModule = moduleLoader(miniProgramPlatform('engine-simd.wasm.br'));
