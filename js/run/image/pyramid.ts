// A picture with copies at a half of its size, a quarter and so on. To shrink from the nearest is quick, and skips no pixel.
import { type Image, redraw } from './image.js';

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
