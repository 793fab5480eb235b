// Opens a model in an instance of its own, on this thread.
import { ModelError } from '../common/errors.js';
import { sizeOf } from '../common/join-bytes.js';
import { Core } from '../core/core.js';
import { type Answer, evaluatorOf } from '../core/evaluator.js';
import type { Instantiate } from '../core/platform.js';
import { Source, type SourceFile } from '../input/source.js';
import { forLibrary } from '../library/remedies.js';
import type { EngineModel, EngineOptions } from './types.js';

export interface Team {
  size: number;
  /** Has all threads do the job, whose address and number of tasks it gets. */
  share: (job: number, tasks: number) => void;
}

function fileOfPieces(pieces: readonly Uint8Array[]): SourceFile {
  // The file is read from front to back, so the search for a piece goes on from the last.
  let index = 0;
  let pieceStart = 0;
  return {
    size: sizeOf(pieces),
    copy(start, target) {
      for (let filled = 0; filled < target.length;) {
        const position = start + filled;
        while (position < pieceStart) pieceStart -= pieces[--index]!.length;
        while (position >= pieceStart + pieces[index]!.length) pieceStart += pieces[index++]!.length;
        const part = pieces[index]!.subarray(position - pieceStart, start + target.length - pieceStart);
        target.set(part, filled);
        filled += part.length;
      }
    },
  };
}

export async function startInstance(instantiate: Instantiate): Promise<Core> {
  const core = new Core({ load: () => Promise.resolve(instantiate) });
  await core.init();
  return core;
}

export async function openIn(
  core: Core,
  pieces: readonly Uint8Array[],
  { bestClass }: EngineOptions,
  team?: Team,
): Promise<EngineModel> {
  const entry = 'model.onnx';
  const source = new Source(new Map([[entry, fileOfPieces(pieces)]]), { entry });
  const opened = await core.call<Answer['body'] & { classCount?: number }>({ options: { bestClass }, source });
  if (!opened.withSession) throw new ModelError(opened.body.diagnostics.map(forLibrary));
  if (team) opened.withSession((session, module) => module.workWith(session, team.size, team.share));
  return { ...evaluatorOf(opened), classCount: opened.body.classCount, lanes: 1 };
}
