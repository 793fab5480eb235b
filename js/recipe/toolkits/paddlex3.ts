// What PaddleX 3 does beyond the toolkit that exported a model. It goes by the model's name, and by keys of its own.
import { isRecord } from '../../common/value-kinds.js';
import type { Fields } from '../fields.js';
import type { Layout, Merging, PerClass } from '../types.js';
import type { Reading } from './reading.js';

const MERGINGS: Record<string, Merging | undefined> = { large: 'large', small: 'small', union: undefined };

/** A setting that holds either for all classes, or for some by their numbers. */
function perClass<T>(file: Fields, key: string, read: (fields: Fields, key: string) => T | undefined) {
  if (!isRecord(file.take(key))) return read(file, key);
  const section = file.section(key);
  const entries = section.keys.map((index) => [index, /^\d+$/.test(index) ? read(section, index) : file.refuse(key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as PerClass<T>;
}

/** One factor for both sides, or one for the width and one for the height. A single zero means none. */
function factorsIn(fields: Fields, key: string): number[] | undefined {
  const factors = fields.numbers(key);
  if (!factors || (factors.length === 1 && factors[0] === 0)) return undefined;
  if (factors.length > 2 || factors.some((factor) => factor <= 0)) fields.refuse(key);
  return [factors[0]!, factors[1] ?? factors[0]!];
}

function withLayout(reading: Reading, file: Fields): Reading {
  const classOf = (label: string) => (reading.labels?.includes(label) ? reading.labels.indexOf(label) : undefined);
  const layout: Layout = {
    suppress: file.flag('layout_nms', false) || undefined,
    merge: perClass(file, 'layout_merge_bboxes_mode', (fields, key) => fields.choice(key, MERGINGS, undefined)),
    enlarge: perClass(file, 'layout_unclip_ratio', factorsIn),
  };
  const imageClass = classOf('image');
  // PaddleX drops an "image" that fills the page whatever the settings are.
  const dropsImages = imageClass !== undefined && file.section('Global').has('model_name');
  if (!dropsImages && Object.values(layout).every((setting) => setting === undefined)) return reading;
  const decoding = { ...reading.decoding, layout: { ...layout, imageClass, formulaClass: classOf('formula') } };
  return { ...reading, version: 2, decoding };
}

/** The model gives each pixel's distance from what is normal, and no probability. PaddleX resizes its bytes. */
const asAnomalyDetector = (reading: Reading): Reading => ({
  ...reading,
  version: 2,
  steps: reading.steps?.filter(({ type }) => type !== 'float'),
  decoding: { threshold: 0.01, opening: 4 },
});

export function withPaddleX3(reading: Reading, file: Fields): Reading {
  if (reading.task === 'detect') return withLayout(reading, file);
  const isAnomalyDetector = reading.task === 'segment' && file.section('Global').take('model_name') === 'STFPM';
  return isAnomalyDetector ? asAnomalyDetector(reading) : reading;
}
