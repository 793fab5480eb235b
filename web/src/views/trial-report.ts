// "Try it": the verdict, and a column for each run.
import type { Result } from '../conversion.js';
import { type Child, h } from '../dom.js';
import { formatBytes, formatNumber, formatTime } from '../format.js';
import { t } from '../i18n/index.js';
import { wordingOf } from '../i18n/wording.js';
import { hasTiedScores } from '../trial/difference.js';
import { drawing } from '../trial/drawing.js';
import type { Experiment, Run } from '../trial/job.js';
import { TOLERANCE, type Trial } from '../trial/trial.js';
import { facts, icon } from './widgets.js';

function runColumn(title: string, runtime: string, run: Run, picture: ImageData): HTMLElement {
  const figures: [string, string][] = [
    [t.trial.startup, formatTime(run.startupMs)],
    [t.trial.prediction, formatTime(run.predictionMs)],
  ];
  if (run.gpuBytes > 0) figures.push([t.trial.gpu, formatBytes(run.gpuBytes)]);
  return h(
    'section',
    { className: 'run', ariaLabel: title },
    h('div', {}, h('h3', {}, title), h('small', 'muted', runtime)),
    ...drawing(run.answer, picture),
    facts(figures),
  );
}

/** The result comes first: on a phone it is the one that is seen without scrolling. */
export function runColumns({ settings }: Result, trial: Partial<Trial>, { picture }: Experiment): HTMLElement {
  const words = t.trial;
  const runtime = settings.target === 'onnx' ? 'ONNX Runtime Web' : 'Paddle.js';
  return h(
    'div',
    'runs',
    trial.result && runColumn(words.result, `${runtime} + paddlejs-opt/run`, trial.result, picture),
    trial.original && runColumn(words.original, words.stockRunner, trial.original, picture),
    trial.reference &&
      runColumn(trial.original ? words.reference : words.original, words.evaluator, trial.reference, picture),
  );
}

/** `excuse` says what is expected to move the answer, if anything is. */
function verdict({ difference, referenceFailure, result }: Trial, excuse?: string): HTMLElement {
  const words = t.trial;
  const banner = (tone: string, title: string, text: string) => {
    const emblem = h('span', 'emblem', icon(tone === 'good' ? 'check' : 'alert'));
    return h(
      'div',
      { className: `verdict ${tone}`, role: 'status' },
      emblem,
      h('div', {}, h('h3', {}, title), h('p', {}, text)),
    );
  };
  if (!difference) return banner('warning', words.notCompared, wordingOf(referenceFailure!).message);
  const agrees = difference.relative <= TOLERANCE;
  const measured = Number.isFinite(difference.relative)
    ? words.difference(formatNumber(difference.absolute), formatNumber(difference.relative))
    : words.incomparable;
  const text = result.answer.task === 'read' ? words[agrees ? 'sameText' : 'otherText'] : measured;
  if (agrees) return banner('good', words.agree, text);
  return excuse ? banner('warning', excuse, text) : banner('error', words.differ, text);
}

/** If neither model finds anything, their agreement proves nothing. */
function isBlank({ answer, outputs }: Run): boolean {
  const isZero = (value: number) => Math.abs(value) < 1e-6;
  return answer.task === 'read' ? answer.lines.length === 0 : outputs.every(({ data }) => data.every(isZero));
}

function remarks({ original, originalFailure, originalIsWrong, reference, result, difference }: Trial): string[] {
  const words = t.trial;
  const differs = difference !== undefined && difference.relative > TOLERANCE;
  return [
    originalFailure && words.originalFails(originalFailure.message),
    originalIsWrong && words.originalWrong,
    !original && !originalFailure && words.originalNotRunnable,
    reference && words.comparedWithReference,
    differs && hasTiedScores(result) && words.tiedScores,
    isBlank(result) && words.blank,
  ].filter((remark) => typeof remark === 'string');
}

export function trialReport(result: Result, trial: Trial, experiment: Experiment): Child[] {
  const isRounded = result.settings.precision !== 'f32';
  const excuse = experiment.halfFloats ? t.trial.halved : isRounded ? t.trial.rounded : undefined;
  const notes = remarks(trial).join(' ');
  return [runColumns(result, trial, experiment), verdict(trial, excuse), notes && h('p', 'muted', notes)];
}
