// Backends of open size for the pictures of toy-ocr.cjs, which keep the shapes of what they were given.
const { CHARACTERS } = require('./toy-ocr.cjs');

function standIn(answer, facts) {
  const backend = {
    inputs: [{ name: 'x', shape: [1, 3, -1, -1] }],
    shapes: [],
    busy: 0,
    mostBusy: 0,
    pixels: () => backend.shapes.reduce((sum, [height, width]) => sum + height * width, 0),
    async run({ x: { shape, data } }) {
      const [height, width] = shape.slice(2);
      backend.shapes.push([height, width]);
      backend.mostBusy = Math.max(backend.mostBusy, ++backend.busy);
      // Calls end in another order than they began.
      for (let turn = (backend.shapes.length * 7) % 5; turn >= 0; turn--) await new Promise(setImmediate);
      backend.busy--;
      const planes = [0, 1, 2].map((i) => data.subarray(i * height * width, (i + 1) * height * width));
      return [{ name: 'y', ...answer(planes, width, height) }];
    },
    ...facts,
  };
  return backend;
}

/** Marks what is not white. Like a real one, it misses what is only a few pixels high. */
const detector = (facts) =>
  standIn((planes, width, height) => {
    const isInk = (i) => planes.some((plane) => plane[i] < 0.5);
    const data = new Float32Array(width * height).map((_, i) =>
      [0, -2, 2, -2 * width, 2 * width].every((by) => isInk(i + by)),
    );
    return { shape: [1, 1, height, width], data };
  }, facts);

/** Reads the colors along the middle. It is sure only of a line that starts with R, as upright ones do. */
const recognizer = (facts = {}) =>
  standIn(
    ([blue, green, red], width, height) => {
      const classAt = (i) =>
        [red, green, blue].findIndex((own) => 2 * own[i] - (red[i] + green[i] + blue[i] - own[i]) > 2) + 1;
      const classes = Array.from({ length: width >> 2 }, (_, step) => classAt((height >> 1) * width + 4 * step + 2));
      const score = classes.find(Boolean) === 1 ? 0.99 : 0.6;
      const scoresOf = (best) => [0, 1, 2, 3].map((index) => (index === best ? score : (1 - score) / 3));
      const rows = classes.map((best) => (facts.givesBestClass ? [best, score] : scoresOf(best)));
      return { shape: [1, rows.length, rows[0].length], data: Float32Array.from(rows.flat()) };
    },
    { recipe: { version: 1, labels: CHARACTERS }, ...facts },
  );

/** The same picture, turned clockwise by a quarter. */
function quarterTurned({ width, height, data }) {
  const pixels = new Uint32Array(data.buffer);
  const turned = pixels.map((_, i) => pixels[(height - 1 - (i % height)) * width + Math.floor(i / height)]);
  return { width: height, height: width, data: new Uint8ClampedArray(turned.buffer) };
}

module.exports = { detector, quarterTurned, recognizer, standIn };
