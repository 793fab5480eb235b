// Owns the WebAssembly instance, and moves bytes in and out of it.
import createCore, { type CoreModule } from '#core';
import { ModelError, messageOf } from './errors.js';
import type { Instantiate, Platform } from './platform.js';
import type { Sample } from './sample.js';
import type { Source } from './source.js';
import type { Diagnostic, InitOptions, Progress } from './types.js';

export interface Job {
  /** As src/driver/serve.cpp reads them. */
  options: Record<string, unknown>;
  source?: Source;
  samples?: Sample[];
  onProgress?: (progress: Progress) => void;
}

export interface Reply<Body> {
  body: Body & { diagnostics: Diagnostic[] };
  files: Record<string, Uint8Array>;
}

// What src/bindings/bindings.cpp calls back. Nothing may be thrown through the core, which would leak its memory.
class Host {
  readonly files: Record<string, Uint8Array> = {};
  readonly sampleLength: number;
  callbackFailure?: { cause: unknown };
  private file = new Uint8Array(0);
  private filled = 0;

  constructor(private readonly job: Job) {
    this.sampleLength = (job.samples ?? []).reduce((total, { values }) => total + values.length, 0);
  }

  read(name: string, target: Uint8Array): string | undefined {
    try {
      this.job.source?.files.get(name)?.copyStart(target);
    } catch (cause) {
      return messageOf(cause);
    }
  }

  readSample(target: Uint8Array): void {
    const all = new Float32Array(target.buffer, target.byteOffset, this.sampleLength);
    let filled = 0;
    for (const { values } of this.job.samples ?? []) {
      all.set(values, filled);
      filled += values.length;
    }
  }

  progress(stage: string, done: number, total: number): void {
    try {
      this.job.onProgress?.({ stage, done, total });
    } catch (cause) {
      this.callbackFailure ??= { cause };
    }
  }

  beginFile(name: string, size: number): void {
    this.files[name] = this.file = new Uint8Array(size);
    this.filled = 0;
  }

  append(piece: Uint8Array): void {
    this.file.set(piece, this.filled);
    this.filled += piece.length;
  }
}

export class Core {
  private instantiate?: Promise<Instantiate>;
  private instance?: Promise<CoreModule>;
  private lastWords?: string;

  constructor(private readonly platform: Platform) {}

  async init(wasm?: InitOptions['wasm']): Promise<void> {
    if (wasm !== undefined) {
      this.instantiate = this.platform.load(wasm);
      this.instance = undefined;
    }
    await this.ready();
  }

  async call<Body>(job: Job): Promise<Reply<Body>> {
    const instance = this.ready();
    const core = await instance;
    if (instance !== this.instance) return this.call(job); // An earlier call broke it while this one waited.
    const files = Array.from(job.source?.files ?? [], ([name, { size }]) => ({ name, size }));
    const samples = (job.samples ?? []).map(({ values, shape }) => ({ length: values.length, shape }));
    const sampleShape = samples.length === 1 ? samples[0]?.shape : undefined;
    const options = { ...job.options, ...job.source?.options, files, samples, sampleShape };
    const host = new Host(job);
    let json: string;
    try {
      this.lastWords = undefined;
      json = core.call(JSON.stringify(options), host);
    } catch (cause) {
      this.instance = undefined; // Its memory may be in any state.
      const message = `the optimizer stopped: ${this.lastWords ?? messageOf(cause)}`;
      const hint = 'It ran out of memory or met a fault of its own. Please report this, with the model.';
      throw new ModelError([{ id: 'internal-error', severity: 'error', message, hint }]);
    }
    if (host.callbackFailure) throw host.callbackFailure.cause;
    return { body: JSON.parse(json) as Reply<Body>['body'], files: host.files };
  }

  private ready(): Promise<CoreModule> {
    return (this.instance ??= this.start().catch((cause: unknown) => {
      this.instantiate = this.instance = undefined; // The next call tries again.
      throw cause;
    }));
  }

  private async start(): Promise<CoreModule> {
    const instantiate = await (this.instantiate ??= this.platform.load(undefined));
    return new Promise((resolve, reject) => {
      createCore({
        instantiateWasm(imports, receive) {
          instantiate(imports).then(receive).catch(reject);
          return {};
        },
        printErr: (line) => (this.lastWords ??= line),
      }).then(resolve, reject);
    });
  }
}
