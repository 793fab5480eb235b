// A picture with copies at a half of its size, a quarter and so on. To shrink from the nearest is quick, and skips no pixel.
import type { Size } from '../../recipe/types.js';
import { type Image, clamp, redraw } from './image.js';

/** Gives the smallest copy whose `factor` is at least `scale`, or else the picture. */
export type Pyramid = (scale: number) => { image: Image; factor: number };

function halved(image: Image): Image {
  const [width, height] = [image.width >> 1, image.height >> 1];
  const stride = image.width;
  return redraw(image, { width, height }, (source, target) => {
    for (let y = 0, i = 0; y < height; y++) {
      for (let at = 2 * y * stride, end = i + width; i < end; i++, at += 2) {
        target[i] = (source[at]! + source[at + 1]! + source[at + stride]! + source[at + stride + 1]! + 2) >> 2;
      }
    }
  });
}

/** For a picture of bytes. Each copy is made when it is first asked for. */
export function pyramidOf(picture: Image): Pyramid {
  const copies = [picture];
  return (scale) => {
    let [image, factor] = [picture, 1];
    for (let level = 1; factor / 2 >= scale && image.width > 1 && image.height > 1; level++, factor /= 2) {
      image = copies[level] ??= halved(image);
    }
    return { image, factor };
  };
}

/** For each pixel along one side of a part: the two that it lies between, and the second one's weight out of 256. */
function neighborsOf(start: number, length: number, step: number, size: number): Int32Array {
  const table = new Int32Array(3 * length);
  for (let i = 0; i < length; i++) {
    const at = clamp((start + i + 0.5) * step - 0.5, 0, size - 1);
    table.set([at, Math.ceil(at), 256 * (at % 1)], 3 * i);
  }
  return table;
}

/** The part at (left, top) of the picture as it would be at the size `whole`, which is never made. */
export function partAtSize(pyramid: Pyramid, whole: Size, left: number, top: number, part: Size): Image {
  const picture = pyramid(1).image;
  const { image, factor } = pyramid(Math.min(whole.width / picture.width, whole.height / picture.height));
  const across = neighborsOf(left, part.width, (factor * picture.width) / whole.width, image.width);
  const down = neighborsOf(top, part.height, (factor * picture.height) / whole.height, image.height);
  return redraw(image, part, (source, target) => {
    for (let y = 0, i = 0; y < down.length; y += 3) {
      const [above, below, lower] = [down[y]! * image.width, down[y + 1]! * image.width, down[y + 2]!];
      for (let x = 0; x < across.length; x += 3) {
        const first = source[above + across[x]!]! * (256 - lower) + source[below + across[x]!]! * lower;
        const second = source[above + across[x + 1]!]! * (256 - lower) + source[below + across[x + 1]!]! * lower;
        target[i++] = (first * 256 + (second - first) * across[x + 2]! + 32768) >> 16;
      }
    }
  });
}
