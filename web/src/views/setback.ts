// Shown in place of a result: a question if the user can answer it, or else the errors.
import type { Diagnostic } from 'paddlejs-opt';
import { type Child, h } from '../dom.js';
import { baseName, isChunk } from '../files/model-files.js';
import { t } from '../i18n/index.js';
import type { Model } from '../model.js';
import { isByInput, suggested, suggestionsFor } from '../remedies.js';
import type { Session } from '../session.js';
import { diagnosticList, remedyList } from './diagnostics.js';
import { faultGraph } from './graphs.js';
import { shapeForm, valuesForm } from './input-forms.js';
import { pickButtons } from './landing.js';
import { type Icon, button, icon } from './widgets.js';

function notice(tone: 'question' | 'error', emblem: Icon, title: string, ...content: Child[]): HTMLElement {
  const heading = h('h2', { tabIndex: -1 }, title);
  return h('section', `card notice ${tone}`, h('span', 'emblem', icon(emblem)), heading, ...content);
}

const explanation = (text: string) => h('p', 'muted', text);

function askForShape(session: Session, problem: Diagnostic): HTMLElement {
  const { advice, element } = shapeForm(session, problem);
  const { shapeTitle, shapeText } = t.setback;
  return notice('question', 'size', shapeTitle, explanation(`${shapeText(problem.tensor ?? '')} ${advice}`), element);
}

function askForFiles(session: Session, title: string, text: string): HTMLElement {
  return notice('question', 'file', title, explanation(text), pickButtons(session));
}

/** A model does not say what its first file of weights is called. The library's name for it is then only a guess. */
function usualWeightNames(missing: string, model?: Model): string[] | undefined {
  if (isChunk(missing))
    return [...(model?.files.keys() ?? [])].some(isChunk) ? undefined : ['chunk_0.dat', 'chunk_1.dat'];
  const hasTwin = /\.(pdmodel|json)$/.test(model?.entry ?? '');
  return missing.endsWith('.pdiparams') && !hasTwin ? ['__params__', 'params'] : undefined;
}

function askForMissing(session: Session, names: string[]): HTMLElement {
  const { missingTitle, missingText, noWeightsTitle, noWeightsText } = t.setback;
  const usual = usualWeightNames(names[0]!, session.model);
  if (usual) return askForFiles(session, noWeightsTitle, noWeightsText(usual, !isChunk(names[0]!)));
  return askForFiles(session, missingTitle(names.join(', ')), missingText);
}

function askWhichModel(session: Session): HTMLElement {
  const buttons = session.model!.choices.map((choice) => button('', () => session.choose(choice), choice.entry));
  return notice('question', 'file', t.setback.severalTitle, h('div', 'row wrap', ...buttons));
}

function question(session: Session, errors: Diagnostic[]): HTMLElement | undefined {
  const [first] = errors;
  const missing = errors.flatMap(({ id, file }) => (id === 'missing-file' && file ? baseName(file) : []));
  if (first?.id === 'input-shape-needed') return askForShape(session, first);
  if (first?.id === 'several-models' && session.model?.choices.length) return askWhichModel(session);
  if (first?.id === 'no-model') return askForFiles(session, t.setback.noModelTitle, t.setback.noModelText);
  return missing.length > 0 ? askForMissing(session, missing) : undefined;
}

/** Shows the remedies, then the errors, and then their place in the graph. */
function refusal(session: Session, diagnostics: Diagnostic[], errors: Diagnostic[]): HTMLElement {
  const { setback } = t;
  const values = suggested(errors, 'inputValues');
  const form = isByInput(values) && valuesForm(session, values);
  const suggestions = suggestionsFor(errors, session.settings).filter(
    ({ setting }) => !form || setting !== 'inputValues',
  );
  const list = Object.assign(h('div', 'full-width', diagnosticList(diagnostics)), { role: 'alert' });
  const waysOut = [remedyList(suggestions, session), list];
  if (form) return notice('question', 'size', setback.valuesTitle, explanation(setback.valuesText), form, ...waysOut);
  const title = errors[0]?.id === 'wrong-option' ? setback.wrongOptionTitle : setback.failedTitle;
  const otherFiles = suggestions.length > 0 ? [] : [explanation(setback.failedText), pickButtons(session)];
  return notice('error', 'alert', title, ...waysOut, ...otherFiles);
}

export function failure(session: Session, diagnostics: Diagnostic[], signal: AbortSignal): HTMLElement {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const summary = session.model?.summary;
  const isInGraph = errors.some(({ op, tensor, remedies }) => op ?? tensor ?? remedies);
  return (
    question(session, errors) ??
    h(
      'div',
      'result',
      refusal(session, diagnostics, errors),
      summary && isInGraph && h('div', 'card tab-panel', faultGraph(session, summary, errors, signal)),
    )
  );
}

export function cancellation(session: Session): HTMLElement {
  const again = button('primary', () => session.change(), t.setback.startAgain);
  return notice('question', 'minus', t.setback.cancelledTitle, again);
}
