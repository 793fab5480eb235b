// The engine's own modules, which open ONNX files and nothing else. They are a smaller download than the library's core.
import { ModelError } from '../common/errors.js';
import { sizeOf } from '../common/join-bytes.js';
import { Core } from '../core/core.js';
import { type Answer, evaluatorOf } from '../core/evaluator.js';
import type { Platform } from '../core/platform.js';
import { Source, type SourceFile } from '../input/source.js';
import { forLibrary } from '../library/remedies.js';
import type { Evaluator } from '../types.js';

/** An instance of a module, for one model. */
export interface EngineModule {
  /** The file comes in the pieces in which it was downloaded. */
  open(pieces: readonly Uint8Array[]): Promise<Evaluator>;
}

function fileOfPieces(pieces: readonly Uint8Array[]): SourceFile {
  return {
    size: sizeOf(pieces),
    copyStart(target) {
      let filled = 0;
      for (const piece of pieces) {
        if (filled >= target.length) break;
        target.set(piece.subarray(0, target.length - filled), filled);
        filled += piece.length;
      }
    },
  };
}

/** The result rejects if the module cannot be loaded here. */
export function moduleLoader(platform: Platform): () => Promise<EngineModule> {
  const shared = new Core(platform);
  return async () => {
    const core = shared.fork();
    await core.init();
    return {
      async open(pieces) {
        const entry = 'model.onnx';
        const source = new Source(new Map([[entry, fileOfPieces(pieces)]]), { entry });
        const opened: Answer = await core.call({ options: { command: 'openEvaluator' }, source });
        if (!opened.withSession) throw new ModelError(opened.body.diagnostics.map(forLibrary));
        return evaluatorOf(opened);
      },
    };
  };
}
