const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { shared } = require('./index.cjs');

/** Two printed lines, tiled. Text detectors answer zero to anything else. */
function printedText([, channels, height, width]) {
  const [pictureWidth, pictureHeight] = [320, 96];
  const pixels = readFileSync(join(shared, 'referee/text.pgm')).subarray(-pictureWidth * pictureHeight);
  return Float32Array.from({ length: channels * height * width }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width) % height];
    return pixels[(y % pictureHeight) * pictureWidth + (x % pictureWidth)] / 127.5 - 1;
  });
}

module.exports = { printedText };
