// What goes into the workers of a trial, and what comes out.
import type { ReadOptions, TensorInfo } from 'paddlejs-opt';
import type { Backend, Prediction, TaskOptions, Tensor, TextLine } from 'paddlejs-opt/run';
import type { Files } from '../files/model-files.js';
import type { Source } from '../files/source.js';

/** The call that is tried. Both the workers and the snippet follow it, so the snippet is what ran. */
export interface Call {
  /** `read` is that of `openOcr`, and the others are those of `openModel`. */
  method: 'predict' | 'run' | 'read';
  options: TaskOptions;
}

export interface Experiment {
  call: Call;
  picture: ImageData;
  halfFloats: boolean;
}

/** For reading text, the models are the detector, the recognizer and perhaps the classifier. */
export interface ResultJob extends Experiment {
  models: Files[];
  runtime: 'paddlejs' | 'onnxruntime';
}

/** A model before its conversion. It gets the same input as the converted one. */
export interface Original extends Source, Pick<Backend, 'inputs' | 'recipe'> {
  options: ReadOptions;
  outputs: TensorInfo[];
}

export interface OriginalJob extends Experiment {
  models: Original[];
  engine: 'paddlejs' | 'cpu';
}

export type Answer = Prediction | { task: 'read'; lines: TextLine[] } | { task: 'run'; outputs: Tensor[] };

export interface Run {
  answer: Answer;
  /** The model's own outputs. Reading text has none to compare, as its lines depend on what was detected. */
  outputs: Tensor[];
  startupMs: number;
  predictionMs: number;
  /** Zero off the GPU. */
  gpuBytes: number;
}

export const asTeam = <T>([detector, recognizer, classifier]: T[]) => ({
  detector: detector!,
  recognizer: recognizer!,
  classifier,
});
