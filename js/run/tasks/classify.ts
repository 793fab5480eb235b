import { type Answer, checkLabelCount, refuseOutputs, scoredClass } from './answer.js';
import type { ScoredClass } from './types.js';

/** The scores are the model's own. Paddle's toolkits export a classifier with its softmax. */
export function classesOf(answer: Answer): ScoredClass[] {
  const { plan, outputs } = answer;
  const scores = outputs.find(({ shape, data }) => shape.includes(data.length))?.data;
  if (!scores) refuseOutputs(answer, 'one score for each class');
  const { threshold, topK = threshold === undefined ? 5 : Infinity } = plan;
  checkLabelCount(plan, scores.length);
  return Array.from(scores, (score, index) => scoredClass(plan, index, score))
    .filter(({ score }) => score >= (threshold ?? -Infinity))
    .sort((a, b) => b.score - a.score)
    .slice(0, topK);
}
