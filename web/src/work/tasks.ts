// All that takes time. Each task loads its own code, so the runtimes are fetched only when someone tries a model.
import type { Progress, Report } from 'paddlejs-opt';
import type { Tensor } from 'paddlejs-opt/run';
import { type Files, type ModelFiles, asBlobs } from '../files/model-files.js';
import { type Source, modelInput, withLabels } from '../files/source.js';
import type { Sketch } from '../graph/layout.js';
import type { PageOptions } from '../settings.js';
import type { OriginalJob, ResultJob } from '../trial/job.js';

export interface Optimized {
  files: Files;
  /** The .onnx file, or a zip of the files. */
  download: Blob;
  report: Report;
}

const library = () => import('paddlejs-opt');
const surveying = () => import('../files/survey.js');

export const createTasks = (onProgress: (progress: Progress) => void) => ({
  listPasses: async () => (await library()).listPasses(),

  openDrop: async (dropped: Files) => (await surveying()).openDrop(dropped),

  survey: async (files: ModelFiles) => (await surveying()).survey(files),

  optimize: async (source: Source, pageOptions: PageOptions): Promise<Optimized> => {
    const [{ optimize }, { zipSync }] = await Promise.all([library(), import('fflate')]);
    const options = { ...(await withLabels(pageOptions, source)), nodes: true, onProgress };
    const { files, report } = await optimize(await modelInput(source), options);
    // Weights hardly compress, so the zip only stores them.
    const bytes = files['model.onnx'] ?? zipSync(files, { level: 0 });
    return { files: asBlobs(files), download: new Blob([bytes as BlobPart]), report };
  },

  compare: async (expected: Tensor[], actual: Tensor[]) => (await library()).compare(expected, actual),

  layOut: async (sketch: Sketch) => (await import('../graph/layout.js')).layOut(sketch),

  runResult: async (job: ResultJob) => (await import('../trial/run-result.js')).runResult(job),

  runOriginal: async (job: OriginalJob) => (await import('../trial/run-original.js')).runOriginal(job),
});

export type Tasks = ReturnType<typeof createTasks>;
