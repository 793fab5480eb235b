import { UsageError } from '../../common/errors.js';
import { type Answer, refuseOutputs, scoredClass } from './answer.js';
import type { ScoredClass } from './types.js';

/** The scores are the model's own. Paddle's toolkits export a classifier with its softmax. */
export function classesOf(answer: Answer): ScoredClass[] {
  const { plan, outputs } = answer;
  const scores = outputs.find(({ shape, data }) => shape.includes(data.length))?.data;
  if (!scores) refuseOutputs(answer, 'one score for each class');
  const { labels, threshold, topK = threshold === undefined ? 5 : Infinity } = plan;
  if (labels && labels.length !== scores.length) {
    throw new UsageError(`The model has ${scores.length} classes, but there are ${labels.length} labels.`);
  }
  return Array.from(scores, (score, index) => scoredClass(plan, index, score))
    .filter(({ score }) => score >= (threshold ?? -Infinity))
    .sort((a, b) => b.score - a.score)
    .slice(0, topK);
}
