// The two options that both a conversion and `openModel` take.
import { isListOf } from '../common/value-kinds.js';
import { TASKS, type Task } from './types.js';

export const RECIPE_RULES: Record<'task' | 'labels', [expected: string, accepts: (value: unknown) => boolean]> = {
  task: [`one of ${TASKS.join(', ')}`, (value) => TASKS.includes(value as Task)],
  labels: ['an array of strings', (value) => isListOf(value, (label) => typeof label === 'string')],
};
