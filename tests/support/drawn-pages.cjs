// Pictures of text whose truth is known, drawn on a canvas. Each has its words in reading order.

/** Each names a layout, and what then happens to it. `size` is the font's, in pixels. */
const PAGES = {
  receipt: { layout: 'receipt', size: 24, canvas: [520, 520], font: 'monospace' },
  table: { layout: 'table', size: 16, canvas: [620, 300] },
  article: { layout: 'prose', size: 18, canvas: [560, 260], font: 'serif' },
  columns: { layout: 'columns', size: 16, canvas: [900, 300], font: 'serif' },
  'dark screen': { layout: 'prose', size: 12, canvas: [400, 170], ink: '#bbb', ground: '#202226' },
  'tilted photo': { layout: 'receipt', size: 28, canvas: [800, 800], angle: -9, noise: 10, blur: 1, ground: '#d8d0c0' },
  'turned left': { layout: 'table', size: 20, canvas: [400, 760], angle: -90 },
  'upside down': { layout: 'prose', size: 20, canvas: [660, 330], angle: 177, noise: 5 },
  transparent: { layout: 'prose', size: 30, canvas: [640, 200], ink: '#fff', ground: 'transparent' },
  poster: { layout: 'poster', size: 14, canvas: [1800, 1300] },
  'long screenshot': { layout: 'sparse', size: 22, canvas: [720, 9000] },
  'A4 scan': { layout: 'sparse', size: 26, canvas: [2480, 3508], font: 'serif', angle: 1, noise: 4 },
  '12 megapixels': { layout: 'receipt', size: 130, canvas: [3000, 4000], angle: 4, noise: 8, blur: 3, ground: '#ccc' },
};

/** Needs nothing from outside, so it can run in a page. Gives `{ pixels, words }`, each word with its `center`. */
function drawPage({ layout, size, canvas: [width, height], font = 'sans-serif', angle = 0, seed = 1, ...look }) {
  const WORDS = (
    'anchor bottle cabin desert eleven fabric gravel hollow island jacket kettle little meadow needle office pillow ' +
    'quarry ribbon saddle tunnel unless valley willow yearly zipper of in and the was it a for still all'
  ).split(' ');
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const whole = (below) => Math.floor(random() * below);
  const vocabulary = look.words ?? WORDS;
  const word = () => vocabulary[whole(vocabulary.length)];
  const name = () => WORDS[whole(25)].replace(/^./, (letter) => letter.toUpperCase());
  const price = () => `${1 + whole(98)}.${10 + whole(90)}`;

  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.fillStyle = look.ground ?? '#fff';
  context.fillRect(0, 0, width, height);
  // The sheet is the largest that stays in the picture when it is turned.
  const [cos, sin] = [Math.cos, Math.sin].map((of) => Math.abs(of((angle * Math.PI) / 180)));
  const [long, high] = sin > cos ? [height, width] : [width, height];
  const shrink = Math.min(width / (long * cos + high * sin), height / (long * sin + high * cos));
  const [right, bottom] = [long * shrink - 2 * size, high * shrink - 2 * size];
  context.translate(width / 2, height / 2);
  context.rotate((angle * Math.PI) / 180);
  context.translate(-right / 2, -bottom / 2);
  context.fillStyle = look.ink ?? '#111';
  context.textBaseline = 'middle';
  if (look.blur) context.filter = `blur(${look.blur}px)`;

  const words = [];
  const setSize = (pixels) => (context.font = `${look.style ?? ''} ${pixels}px ${font}`);
  const widthOf = (text) => context.measureText(text).width;
  function write(text, x, y) {
    context.fillText(text, x, y);
    for (const { 0: own, index } of text.matchAll(/\p{sc=Han}|[^\s\p{sc=Han}]+/gu)) {
      const along = x + widthOf(text.slice(0, index)) + widthOf(own) / 2;
      const { a, b, c, d, e, f } = context.getTransform();
      words.push({ text: own, center: [a * along + c * y + e, b * along + d * y + f] });
    }
  }
  function prose(x, from, room, to) {
    for (let y = from, row = 1; y < to; y += size * (look.leading ?? 1.4) * (row++ % 4 ? 1 : 1.7)) {
      let text = word();
      for (let next; widthOf((next = text + (look.space ?? ' ') + word())) < room;) text = next;
      write(text, x, y);
    }
  }
  const LAYOUTS = {
    prose: () => prose(0, size / 2, right, bottom),
    columns() {
      const count = look.columns ?? 2;
      const pitch = (right + 2 * size) / count;
      setSize(1.6 * size);
      write(`${name()} ${word()} ${word()} ${word()}`, right / 4, size);
      setSize(size);
      for (let column = 0; column < count; column++) prose(column * pitch, 3.5 * size, pitch - 2 * size, bottom);
    },
    receipt() {
      write(`${name()} ${name()}`, right / 4, size);
      for (let y = 3 * size, row = 0; y < bottom && row < 8; y += size * (look.leading ?? 1.6), row++) {
        const amount = price();
        write(`${name()} ${word()}`, 0, y);
        write(amount, right - widthOf(amount), y);
      }
    },
    table() {
      const cells = [name, () => `${1 + whole(9)}`, () => `${10 + whole(90)},${100 + whole(900)}`, price];
      const edges = [0, 0.35, 0.47, 0.75, 1].map((share) => share * right);
      for (let y = 0; y + 2 * size < bottom; y += 2 * size) {
        cells.forEach((cell, i) => {
          const text = cell();
          write(text, i === 1 ? edges[2] - widthOf(text) - size / 2 : edges[i] + size / 2, y + size);
        });
        for (const x of edges) context.fillRect(x, y, 1, 2 * size);
        for (const rule of [y, y + 2 * size]) context.fillRect(0, rule, right, 1);
      }
    },
    poster() {
      setSize(right / 7);
      write(name(), right / 10, bottom / 4);
      setSize(right / 28);
      write(`${name()} ${word()} ${price()}`, right / 10, bottom / 2);
      setSize(size);
      prose(right / 2, bottom - 3 * size, 25 * size, bottom);
    },
    sparse() {
      for (let y = size; y < bottom; y += bottom / 9) {
        write(`${100 + whole(900)} ${word()} ${word()} ${word()} ${word()}`, random() * (right - 22 * size), y);
      }
    },
  };
  setSize(size);
  LAYOUTS[layout]();

  const pixels = context.getImageData(0, 0, width, height);
  const { data } = pixels;
  for (let i = 0; look.noise && i < data.length; i += 4) {
    const grain = 2 * look.noise * (random() + random() + random() - 1.5);
    for (let color = 0; color < 3; color++) data[i + color] += grain;
  }
  return { pixels, words };
}

/** The share of the true characters that are wrong, missing or too many, in reading order and without spaces. */
function errorRate(truth, read) {
  const [a, b] = [truth, read].map((text) => [...text.normalize('NFKC').replace(/\s/g, '')]);
  let above = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (const [i, x] of a.entries()) {
    const row = [i + 1];
    b.forEach((y, j) => row.push(Math.min(above[j] + Number(x !== y), above[j + 1] + 1, row[j] + 1)));
    above = row;
  }
  return above[b.length] / a.length;
}

module.exports = { PAGES, drawPage, errorRate };
