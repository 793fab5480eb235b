import { clamp } from '../image/image.js';
import type { Pixels } from '../image/pixels.js';
import { resize } from '../image/resize.js';
import { type Answer, pictureMap } from './answer.js';
import { forChannel } from './prepare.js';

/**
 * The model's output is taken to be on the scale of its input, so the steps that changed the colors are undone. The
 * result is as many times larger than the picture as the output is than the input.
 */
export function pictureOf(answer: Answer): Pixels<Uint8ClampedArray<ArrayBuffer>> {
  const { frame, plan } = answer;
  const map = pictureMap(answer, 'one or three planes of color', ({ planes }) => [1, 3].includes(planes.length));
  const times = (length: number, scale: number, own: number) => {
    const zoom = length / Math.round(own * scale);
    return Math.max(Math.round(own * zoom), 1);
  };
  const width = times(map.width, frame.scaleX, frame.picture.width);
  const height = times(map.height, frame.scaleY, frame.picture.height);
  const { planes } = resize(map, { width, height });

  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let color = 0; color < 3; color++) {
    // Follows the color through the steps, to its plane and to the line that maps a byte to its value there.
    let [channel, slope, offset] = [color, 1, 0];
    for (const step of plan.steps) {
      if (step.type === 'bgr') channel = 2 - channel;
      if (step.type !== 'normalize') continue;
      const own = clamp(channel, 0, planes.length - 1);
      slope *= step.scale / forChannel(step.std, own);
      offset = (offset * step.scale - forChannel(step.mean, own)) / forChannel(step.std, own);
    }
    (planes[channel] ?? planes[0]!).forEach((value, i) => (data[i * 4 + color] = (value - offset) / slope));
  }
  return { width, height, data };
}
