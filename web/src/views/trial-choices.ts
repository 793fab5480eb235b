// "Try it": how the model is to be understood, and on what kind of device.
import type { Result } from '../conversion.js';
import { type Child, h } from '../dom.js';
import { t } from '../i18n/index.js';
import { type Choices, hasOwnScaling, taskOf } from '../trial/call.js';
import { field, toggle } from './widgets.js';

type Choose = (changes: Partial<Choices>) => void;

function menu(key: 'task' | 'scaling', label: string, names: Record<string, string>, chosen: string, choose: Choose) {
  const options = Object.entries(names).map(([value, name]) =>
    h('option', { value, selected: value === chosen }, name),
  );
  const select = h('select', { id: `trial-${key}` }, ...options);
  select.onchange = () => choose({ [key]: select.value });
  return field(label, select);
}

function thresholdField({ report }: Result, { threshold }: Choices, choose: Choose): HTMLElement {
  const value = String(threshold ?? report.recipe?.decoding?.threshold ?? 0.5);
  const input = h('input', {
    type: 'number',
    id: 'trial-threshold',
    min: '0',
    max: '1',
    step: 'any',
    required: true,
    value,
  });
  input.onchange = () => input.reportValidity() && choose({ threshold: input.valueAsNumber });
  return field(t.trial.threshold, input);
}

export function choiceControls(results: Result[], choices: Choices, choose: Choose): Child[] {
  const words = t.trial;
  const result = results[0]!;
  const task = results.length === 1 && taskOf(result, choices);
  const halfFloats = h('input', { id: 'trial-half-floats', checked: choices.halfFloats });
  halfFloats.onchange = () => choose({ halfFloats: halfFloats.checked });
  return [
    task && menu('task', words.task, words.tasks, task, choose),
    task && !hasOwnScaling(result, choices) && menu('scaling', words.scaling, words.scalings, choices.scaling, choose),
    task === 'detect' && thresholdField(result, choices, choose),
    result.settings.target !== 'onnx' && toggle(halfFloats, words.halfFloats, words.halfFloatsHelp),
  ];
}
