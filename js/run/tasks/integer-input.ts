// A model whose input holds integers takes the picture's bytes, and does any normalizing itself.
import { UsageError } from '../../common/errors.js';
import type { NormalizeStep, Step } from '../../recipe/types.js';

interface Input {
  name: string;
  dtype?: string;
}

const isNormalize = (step: Step): step is NormalizeStep => step.type === 'normalize';

/** A task's usual steps, without those that change the values. */
export function keepingBytes(usual: readonly Step[], { name, dtype }: Input): Step[] {
  if (dtype === 'int8' || dtype === 'bool') {
    throw new UsageError(
      `The input "${name}" is ${dtype}, which cannot hold a picture's bytes. Give the option steps.`,
    );
  }
  const normalizing = usual.findIndex(isNormalize);
  return usual.flatMap((step, index): Step[] => {
    if (step.type === 'normalize' || step.type === 'float') return [];
    if (step.type !== 'pad' || index < normalizing) return [step];
    // It pads with zero after the normalizing, and the mean is what becomes zero.
    const { mean, scale } = usual[normalizing] as NormalizeStep;
    return [{ ...step, value: mean.map((value) => value / scale) }];
  });
}

/** Rounding what such steps give would leave a few levels of the picture's 256, with no sign of it. */
export function refuseFractions(steps: readonly Step[], { name, dtype }: Input): void {
  const levelsKept = steps
    .filter(isNormalize)
    .reduce((share, { scale, std }) => (share * Math.abs(scale)) / Math.max(...(std ?? [1]).map(Math.abs)), 1);
  if (levelsKept >= 0.5) return;
  throw new UsageError(
    `The input "${name}" is ${dtype}, but the steps normalize the picture to fractions. ` +
      'Give the option steps, without that normalizing.',
  );
}
