// What stands in the result's place when there is none: a question if the user can answer it, or else the errors.
import type { Diagnostic } from 'paddlejs-opt';
import { type Child, h } from '../dom.js';
import { baseName } from '../files/model-files.js';
import { t } from '../i18n/index.js';
import { suggested } from '../remedies.js';
import type { Session } from '../session.js';
import { diagnosticList } from './diagnostics.js';
import { pickButtons } from './landing.js';
import { type Icon, button, field, icon } from './widgets.js';

function notice(tone: 'question' | 'error', emblem: Icon, title: string, ...content: Child[]): HTMLElement {
  const heading = h('h2', { tabIndex: -1 }, title);
  return h('section', `card notice ${tone}`, h('span', 'emblem', icon(emblem)), heading, ...content);
}

const explanation = (text: string) => h('p', 'muted', text);

/** The remedy gives the shape, alone or under its input's name, with null for each size that is open. */
function askForShape(session: Session, problem: Diagnostic): HTMLElement {
  const { tensor = '' } = problem;
  const shape = suggested([problem], 'inputShape') ?? [1, 3, null, null];
  const isNamed = !Array.isArray(shape);
  const sizes = (isNamed ? Object.values(shape)[0] : shape) as (number | null)[];
  const inputs = sizes.map((size) =>
    h('input', { type: 'number', min: '1', step: '1', required: true, value: String(size ?? '') }),
  );
  const label = (axis: number) => (sizes.length === 4 ? t.setback.axes[axis]! : t.setback.axis(axis));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    const answer = inputs.map(({ valueAsNumber }) => valueAsNumber).join();
    const others = session.settings.inputShape;
    session.change({ inputShape: isNamed ? `${others && `${others}; `}${tensor}:${answer}` : answer });
  };
  const form = h(
    'form',
    { className: 'shape-form', onsubmit },
    h('div', 'row', ...inputs.map((input, axis) => field(label(axis), input))),
    h('button', 'button primary', t.setback.optimize),
  );
  const isSuggested = inputs.every(({ value }) => value);
  const text = `${t.setback.shapeText(tensor)} ${isSuggested ? t.setback.shapeSuggested : t.setback.shapeExamples}`;
  return notice('question', 'size', t.setback.shapeTitle, explanation(text), form);
}

function askForFiles(session: Session, title: string, text: string): HTMLElement {
  return notice('question', 'file', title, explanation(text), pickButtons(session));
}

function askWhichModel(session: Session, { values }: Diagnostic): HTMLElement {
  const candidates = (values?.files ?? []) as string[];
  const choice = (entry: string) => button('', () => session.change({ entry }), entry);
  const choices = h('div', 'row wrap', ...candidates.map(choice));
  return notice('question', 'file', t.setback.severalTitle, choices);
}

export function failure(session: Session, diagnostics: Diagnostic[]): HTMLElement {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const [first] = errors;
  const { setback } = t;
  switch (first?.id) {
    case 'input-shape-needed':
      return askForShape(session, first);
    case 'several-models':
      return askWhichModel(session, first);
    case 'no-model':
      return askForFiles(session, setback.noModelTitle, setback.noModelText);
    case 'missing-file': {
      const names = errors.flatMap(({ id, file }) => (id === 'missing-file' && file ? baseName(file) : []));
      if (names.length > 0) return askForFiles(session, setback.missingTitle(names.join(', ')), setback.missingText);
    }
  }
  const title = first?.id === 'wrong-option' ? setback.wrongOptionTitle : setback.failedTitle;
  const list = Object.assign(h('div', 'full-width', diagnosticList(diagnostics, session)), { role: 'alert' });
  return notice('error', 'alert', title, list, explanation(setback.failedText), pickButtons(session));
}

export function cancellation(session: Session): HTMLElement {
  const again = button('primary', () => session.change(), t.setback.startAgain);
  return notice('question', 'minus', t.setback.cancelledTitle, again);
}
