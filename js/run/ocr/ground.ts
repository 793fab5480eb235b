import { type Image, brightnessOf, indexOfMax } from '../image/image.js';

/** Of those that serve equally well, the first is taken. */
const GROUNDS = [255, 0, 128];
/** What differs from its ground by this much shows well. */
const ENOUGH_CONTRAST = 100;

/** The gray that stands out best from the pixels that border on a picture's transparent parts. */
export function groundForText(colors: Image, alpha: Uint8Array): number {
  const gray = brightnessOf(colors);
  const hidden = GROUNDS.map(() => 0);
  for (let i = 1; i < alpha.length; i++) {
    const step = alpha[i]! - alpha[i - 1]!;
    if (step === 0) continue;
    const shade = gray[step > 0 ? i : i - 1]!;
    GROUNDS.forEach((ground, k) => {
      hidden[k]! += Math.abs(step) * Math.max(ENOUGH_CONTRAST - Math.abs(shade - ground), 0) ** 2;
    });
  }
  return GROUNDS[indexOfMax(hidden.map((amount) => -amount))]!;
}
