import type { Job } from '../core/core.js';
import type { ReadOptions, Report } from '../types.js';

/** Has a sample's own shape settle the sizes that the model leaves open, unless the caller has given them. */
export function sizingBy(shape: number[] | undefined, { inputShape }: ReadOptions): Job['amend'] {
  if (!shape || inputShape) return undefined;
  const fits = (sizes: number[]) =>
    sizes.length === shape.length && sizes.every((size, axis) => size === -1 || size === shape[axis]);
  return (ask) => {
    const inputs = ask<Partial<Report>>({ command: 'inspect', withheldSamples: undefined }).before?.inputs ?? [];
    const input = inputs.find((each) => fits(each.shape));
    return input?.shape.includes(-1) ? { inputShapes: { [input.name]: shape } } : {};
  };
}
