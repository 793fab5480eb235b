// The size to offer for a picture whose size the model leaves open.
import type { InspectResult } from 'paddlejs-opt';
import { SSD_STEPS, USUAL_STEPS } from '../../js/recipe/usual-steps.js';
import type { Size, Step } from '../../js/recipe/types.js';
import { TEXT_INPUT_SHAPES, guessTask, textRoleOf } from './task-guess.js';

export interface UsualShape {
  shape: number[];
  /** The toolkit's file that gives the size. Without one, it is a guess. */
  file?: string;
}

function shapeAfter(steps: readonly Step[] = []): number[] | undefined {
  const last = (steps as readonly Partial<Size>[]).filter(({ width, height }) => width && height).at(-1);
  return last && [1, 3, last.height!, last.width!];
}

/** Undefined where there is no telling, as for two classes, which may be the directions of text or anything else. */
export function usualShapeOf(summary: InspectResult): UsualShape | undefined {
  const { recipe, inputs } = summary;
  const recorded = shapeAfter(recipe?.steps);
  if (recorded) return { shape: recorded, file: recipe?.file };
  const role = textRoleOf(summary);
  if (role) return role === 'classifier' ? undefined : { shape: TEXT_INPUT_SHAPES[role] };
  const task = recipe?.task ?? guessTask(summary);
  const shape = shapeAfter(task === 'detect' && inputs.length === 1 ? SSD_STEPS : task && USUAL_STEPS[task]);
  return shape && { shape };
}
