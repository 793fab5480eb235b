// Has PaddleOCR and `openOcr` read the same drawn pages with the same weights.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { stop } from '../../../scripts/shell.js';
import { shared } from '../models/folders.js';
import { askToolkits, scratchFolder } from './python.js';

const LEAST_OVERLAP = 0.9;
/** With this, the detector is given just what PaddleOCR gives it. */
const AS_PADDLEOCR = { textDetLimitSideLen: 960 };
const OPTIONS = {
  detector: { type: 'string', default: join(shared, 'models/paddle/ppocr_v4_det') },
  recognizer: { type: 'string', default: join(shared, 'models/paddle/ppocr_v4_rec') },
  classifier: { type: 'string', default: join(shared, 'models/paddle/ppocr_cls_v2') },
  backends: { type: 'string', default: 'onnx,cpu,paddlejs' },
  font: { type: 'string' },
  /** For Paddle.js: one size for all pages, in place of the size that PaddleOCR gives each. */
  'detector-shape': { type: 'string' },
};
const FIXED_SHAPES = { recognizer: [1, 3, 48, 320], classifier: [1, 3, 48, 192] };

/** The shared area over the whole, counted on a grid of half pixels. */
function overlapOf(a, b) {
  const holds = (quad, x, y) =>
    quad.every(([x0, y0], i) => (quad[(i + 1) % 4][0] - x0) * (y - y0) >= (quad[(i + 1) % 4][1] - y0) * (x - x0));
  const [xs, ys] = [0, 1].map((axis) => [...a, ...b].map((corner) => corner[axis]));
  let [both, either] = [0, 0];
  for (let y = Math.min(...ys) + 0.25; y < Math.max(...ys); y += 0.5) {
    for (let x = Math.min(...xs) + 0.25; x < Math.max(...xs); x += 0.5) {
      both += holds(a, x, y) && holds(b, x, y);
      either += holds(a, x, y) || holds(b, x, y);
    }
  }
  return both / either;
}

const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

/** `optionsFor(role)` gives the options of each conversion. */
async function converted(sources, labels, optionsFor) {
  const { optimize } = await import('../../../dist/node.js');
  const models = {};
  for (const [role, source] of Object.entries(sources)) {
    const options = { ...optionsFor(role), ...(role === 'recognizer' && { labels }) };
    models[role] = { files: (await optimize(source, options)).files };
  }
  return models;
}

async function readWith(models, options, picture) {
  const { openOcr } = (await import('../../../dist/run.cjs')).default;
  const ocr = await openOcr(models, options);
  return ocr.read(picture, AS_PADDLEOCR).finally(() => ocr.dispose());
}

async function readInBrowser(models, { data, ...size }) {
  const pages = await (await import('../../support/run-page.cjs')).default.openRunPages();
  const urls = Object.fromEntries(Object.entries(models).map(([role, { files }]) => [role, pages.serve(files)]));
  const read = async ({ urls, size, folder, settings }) => {
    const ocr = await window.run.openOcr(urls, { paddlejs: window.core, ...settings });
    return ocr.read({ ...size, data: new Uint8Array(await (await fetch(`${folder}rgb`)).arrayBuffer()) });
  };
  const page = await pages.open();
  return page
    .evaluate(read, { urls, size, folder: pages.serve({ rgb: data }), settings: AS_PADDLEOCR })
    .finally(() => pages.close());
}

const BACKENDS = {
  async onnx({ sources, labels }, picture) {
    const onnxruntime = await import('onnxruntime-web');
    onnxruntime.env.wasm.numThreads = 1;
    return readWith(await converted(sources, labels, () => ({ format: 'onnx' })), { onnxruntime }, picture);
  },
  /** The core takes Paddle's own files, with their open sizes. */
  cpu: ({ sources, labels }, picture) => readWith(sources, { labels }, picture),
  async paddlejs({ sources, labels, detectorShape }, picture) {
    const { prepareInput } = (await import('../../../dist/run.cjs')).default;
    const ownShape = prepareInput(picture, [{ shape: [1, 3, -1, -1] }], { version: 1, task: 'text-detection' }).shape;
    const optionsFor = (role) => ({ inputShape: FIXED_SHAPES[role] ?? detectorShape ?? ownShape });
    return readInBrowser(await converted(sources, labels, optionsFor), picture);
  },
};

/** `openOcr` has its own reading order, and adds the spaces that a recognizer misses, so neither is compared. */
function report(name, { lines: expected, drawn }, found) {
  const nearest = ({ box }) => found.toSorted((a, b) => overlapOf(box, b.box) - overlapOf(box, a.box))[0];
  const lines = expected.map(nearest);
  // A line that PaddleOCR misses is no fault, if it is on the page.
  lines.push(...found.filter((line) => !lines.includes(line) && !drawn.includes(line.text)));
  const isSame = (i) => expected[i]?.text.replaceAll(' ', '') === lines[i]?.text.replaceAll(' ', '');
  const overlaps = expected.map(({ box }, i) => (lines[i] ? overlapOf(box, lines[i].box) : 0));
  const same = expected.filter((_, i) => isSame(i)).length;
  const least = Math.min(1, ...overlaps);
  console.log(`${name.padEnd(20)}${same} of ${expected.length} lines are the same, least overlap ${least.toFixed(3)}`);
  for (let i = 0; i < Math.max(expected.length, lines.length); i++) {
    if (!isSame(i)) console.log(`  PaddleOCR: ${expected[i]?.text}\n  openOcr:   ${lines[i]?.text}`);
  }
  if (same < Math.max(expected.length, lines.length) || least < LEAST_OVERLAP) process.exitCode = 1;
}

export async function ocr(args) {
  const { values: flags, positionals: names } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { detector, recognizer, classifier } = flags;
  const font =
    flags.font ?? execFileSync('fc-list', ['-f', '%{file}\n', ':lang=zh-cn'], { encoding: 'utf8' }).split('\n')[0];
  if (!font) stop('Install a font with Chinese characters, such as fonts-wqy-microhei, or name one with --font.');
  const folder = scratchFolder();
  const { dictionary, pages } = askToolkits('tasks.pages', [
    font,
    detector,
    recognizer,
    classifier,
    join(folder, 'pages.json'),
  ]);
  const folders = Object.entries({ detector, recognizer, classifier }).filter(([, path]) => path);
  const setting = {
    sources: Object.fromEntries(folders.map(([role, path]) => [role, { files: filesIn(path) }])),
    labels: readFileSync(dictionary, 'utf8')
      .replace(/\r?\n$/, '')
      .split(/\r?\n/),
    detectorShape: flags['detector-shape']?.split(',').map(Number),
  };
  for (const backend of flags.backends.split(',')) {
    const read = BACKENDS[backend] ?? stop(`There is no back end "${backend}".`);
    for (const name of names.length > 0 ? names : Object.keys(pages)) {
      const { lines, drawn, ...size } = pages[name] ?? stop(`There is no page "${name}".`);
      report(
        `${backend} ${name}`,
        { lines, drawn },
        await read(setting, { ...size, data: readFileSync(join(folder, `${name}.rgb`)) }),
      );
    }
  }
}
