// Loads the engine's own module, which opens ONNX files and nothing else, and decides on which threads a model runs.
import { sizeOf } from '../common/join-bytes.js';
import { hasSimd } from '../core/platform.js';
import { openIn, startInstance } from './instance.js';
import { openInLanes } from './lanes.js';
import { withSharedMemory } from './shared-memory.js';
import { type SharedModule, openWithTeam } from './team.js';
import type { Engine, Host } from './types.js';

// A module with one function, which swizzles a vector by itself in the relaxed way.
// prettier-ignore
const RELAXED_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0, // The header.
  1, 6, 1, 96, 1, 123, 1, 123, // Types: (v128) => v128.
  3, 2, 1, 0, // Functions.
  10, 11, 1, 9, 0, 32, 0, 32, 0, 253, 128, 2, 11, // Code: local.get 0, local.get 0, i8x16.relaxed_swizzle.
);

/** A smaller model is done before a thread would have started. */
const LEAST_BYTES_FOR_THREADS = 256 << 10;

/** Beyond two cores, one is left to everything else. Phones have few fast cores, so more than four seldom help. */
const usualThreads = (cores: number) => Math.min(cores > 2 ? cores - 1 : cores, 4);

async function compileShared(plain: Uint8Array): Promise<SharedModule> {
  const { bytes, pages } = withSharedMemory(plain);
  return { module: await WebAssembly.compile(bytes), pages };
}

async function load(host: Host): Promise<Engine> {
  if (!hasSimd()) throw new Error('WebAssembly has no SIMD here.');
  const bytes = new Uint8Array(
    await host.download(WebAssembly.validate(RELAXED_PROBE) ? host.relaxedUrl() : host.simdUrl()),
  );
  const module = await WebAssembly.compile(bytes);
  let shared: Promise<SharedModule> | undefined;
  return {
    async open(
      pieces,
      { threads = sizeOf(pieces) < LEAST_BYTES_FOR_THREADS ? 1 : usualThreads(host.cores), bestClass },
    ) {
      const options = { threads, bestClass };
      if (threads > 1) {
        const model = await (host.sharesMemory
          ? openWithTeam(host, await (shared ??= compileShared(bytes)), pieces, options)
          : openInLanes(host, module, pieces, options));
        if (model) return model;
      }
      return openIn(await startInstance((imports) => WebAssembly.instantiate(module, imports)), pieces, options);
    },
  };
}

/** The result rejects if the module cannot be loaded here. The library's core then runs the model. */
export function engineLoader(host: Host): () => Promise<Engine> {
  let loading: Promise<Engine> | undefined;
  return () =>
    (loading ??= load(host).catch((cause: unknown) => {
      loading = undefined; // The next model tries again.
      throw cause;
    }));
}
