// From the user's choices, and what is known of the model, to the call that is tried.
import type { Diagnostic, Task } from 'paddlejs-opt';
import type { Step } from 'paddlejs-opt/run';
import type { Result } from '../conversion.js';
import { guessTask } from '../task-guess.js';
import type { Call } from './job.js';

export const SCALINGS = {
  usual: undefined,
  signed: { scale: 1 / 255, mean: [0.5], std: [0.5] },
  unit: { scale: 1 / 255, mean: [0], std: [1] },
  imageNet: { scale: 1 / 255, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] },
  bytes: { scale: 1, mean: [0], std: [1] },
};

export interface Choices {
  /** `run` shows the outputs as they are. Without it, the model's recipe or its outputs say what it is for. */
  task?: Task | 'run';
  scaling: keyof typeof SCALINGS;
  threshold?: number;
  halfFloats: boolean;
}

export const USUAL_CHOICES: Choices = { scaling: 'usual', halfFloats: false };

const hasLabels = ({ report }: Result) => Boolean(report.recipe?.labels?.length);

export function taskOf({ report }: Result, choices: Choices): Task | 'run' {
  return choices.task ?? report.recipe?.task ?? guessTask(report.before) ?? 'run';
}

/** Whether there is a recognizer that does not know its characters. */
export function lacksCharacters(results: Result[], choices: Choices): boolean {
  const [first, recognizer] = results;
  return recognizer ? !hasLabels(recognizer) : taskOf(first!, choices) === 'text-recognition' && !hasLabels(first!);
}

/** Whether the recipe or the task fixes how pixels are scaled, so that the user is offered no choice. */
export function hasOwnScaling(result: Result, choices: Choices): boolean {
  const { steps, unsupported } = result.report.recipe ?? {};
  return !unsupported && (steps !== undefined || taskOf(result, choices).startsWith('text-'));
}

/** The warning that the recipe cannot be followed, unless the call has steps of its own. */
export function recipeObstacle(results: Result[], { options }: Call): Diagnostic | undefined {
  if (options.steps) return undefined;
  return results.flatMap(({ report }) => report.diagnostics).find(({ id }) => id === 'unsupported-recipe');
}

/** Its options hold only what the model does not say itself. */
export function callFor(results: Result[], choices: Choices): Call {
  if (results.length > 1) return { method: 'read', options: {} };
  const result = results[0]!;
  const task = taskOf(result, choices);
  const scaling = hasOwnScaling(result, choices) ? undefined : SCALINGS[choices.scaling];
  const steps: Step[] | undefined = scaling && [{ type: 'normalize', ...scaling }];
  if (task === 'run') return { method: 'run', options: { task: 'picture', steps } };
  if (lacksCharacters(results, choices)) return { method: 'run', options: { task, steps } };
  const threshold = task === 'detect' ? choices.threshold : undefined;
  return {
    method: 'predict',
    options: { task: task === result.report.recipe?.task ? undefined : task, threshold, steps },
  };
}

/** Every input but a picture has to be one that `predict` can work out. */
export const takesPicture = ({ report }: Result): boolean =>
  report.after.inputs.some(
    ({ dtype, shape }) =>
      dtype === 'float32' &&
      shape.length === 4 &&
      [shape[1], shape[3]].some((size) => size === 1 || size === 3 || size === -1),
  );
