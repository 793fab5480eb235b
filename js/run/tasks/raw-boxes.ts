// Detectors that were exported without their last steps: suppression, and for PicoDet also the decoding of its boxes.
import { clamp } from '../image/image.js';
import type { Answer } from './answer.js';
import { overlapOf } from './boxes.js';
import type { Box } from './types.js';

export interface Candidate {
  index: number;
  score: number;
  box: Box;
}

/** PaddleDetection's limits for each class. It considers fewer boxes of undecoded heads. */
const MOST_KEPT = 100;
const MOST_CONSIDERED = { boxes: 1000, heads: 200 };

function suppress(candidates: Candidate[], mostConsidered: number, overlap = 0.5): Candidate[] {
  const classes: { considered: number; kept: Candidate[] }[] = [];
  for (const candidate of candidates.sort((a, b) => b.score - a.score)) {
    const own = (classes[candidate.index] ??= { considered: 0, kept: [] });
    if (own.considered++ >= mostConsidered || own.kept.length >= MOST_KEPT) continue;
    if (own.kept.every(({ box }) => overlapOf(box, candidate.box) <= overlap)) own.kept.push(candidate);
  }
  return classes.flatMap(({ kept }) => kept);
}

/** For boxes [1, N, 4] with scores [1, classes, N], which are the inputs of Paddle's own suppression. */
export function suppressAll({ outputs, plan }: Answer, threshold: number): Candidate[] | undefined {
  const boxes = outputs.find(({ shape }) => shape.length === 3 && shape[2] === 4);
  const count = boxes?.shape[1] ?? 0;
  const scores = outputs.find((output) => output !== boxes && output.shape[2] === count);
  if (!boxes || !scores || outputs.length > 2) return undefined;
  const candidates: Candidate[] = [];
  scores.data.forEach((score, at) => {
    if (score <= threshold) return;
    const start = (at % count) * 4;
    candidates.push({ index: Math.floor(at / count), score, box: [...boxes.data.subarray(start, start + 4)] as Box });
  });
  return suppress(candidates, MOST_CONSIDERED.boxes, plan.overlap);
}

/** The mean of 0, 1, 2, ..., each weighed by the softmax of its logit. */
function expectation(logits: number[]): number {
  const largest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - largest));
  return weights.reduce((sum, weight, value) => sum + weight * value, 0) / weights.reduce((a, b) => a + b);
}

/**
 * For each head's scores [1, cells, classes], followed by each head's logits [1, cells, 4 * bins] of the distances from
 * a cell's center to the four sides. The boxes are in the input's pixels.
 */
export function decodeHeads({ outputs, frame, plan }: Answer, threshold: number): Candidate[] | undefined {
  const heads = outputs.length / 2;
  if (!Number.isInteger(heads)) return undefined;
  const candidates: Candidate[] = [];
  for (let head = 0; head < heads; head++) {
    const [scores, logits] = [outputs[head]!, outputs[heads + head]!];
    const stride = plan.strides?.[head] ?? 8 << head;
    const columns = Math.ceil(frame.width / stride);
    const cells = columns * Math.ceil(frame.height / stride);
    const [classes, bins] = [scores.data.length / cells, logits.data.length / cells / 4];
    if (scores.shape[1] !== cells || logits.shape[1] !== cells || bins < 2 || bins % 1) return undefined;
    scores.data.forEach((score, at) => {
      if (score <= threshold) return;
      const cell = Math.floor(at / classes);
      const center = [(cell % columns) + 0.5, Math.floor(cell / columns) + 0.5];
      const box = [-1, -1, 1, 1].map((direction, side) => {
        const start = (cell * 4 + side) * bins;
        return (center[side % 2]! + direction * expectation([...logits.data.subarray(start, start + bins)])) * stride;
      });
      candidates.push({ index: at % classes, score, box: box as Box });
    });
  }
  const { picture, scaleX, scaleY, left, top } = frame;
  const ends = [left + picture.width * scaleX, top + picture.height * scaleY];
  return suppress(candidates, MOST_CONSIDERED.heads, plan.overlap).map((kept) => ({
    ...kept,
    box: kept.box.map((value, side) => clamp(value, side % 2 ? top : left, ends[side % 2]!)) as Box,
  }));
}
