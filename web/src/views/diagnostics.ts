import type { Diagnostic } from 'paddlejs-opt';
import { h } from '../dom.js';
import { t } from '../i18n/index.js';
import { wordingOf } from '../i18n/wording.js';
import { type Suggestion, suggestionsFor } from '../remedies.js';
import type { Session } from '../session.js';
import { goToSetting } from './settings-panel.js';
import { button } from './widgets.js';

const MOST_SHOWN = 50;
const SEVERITIES = ['error', 'warning', 'info'];

function remedyRow({ setting, value, change }: Suggestion, session: Session): HTMLElement {
  const { action, effect } = t.remedies[setting](value, change !== undefined);
  const act = () => (change ? session.change(change) : goToSetting(setting));
  return h('li', {}, button('', act, action), h('span', 'muted', effect));
}

/** A button for each way round the diagnostics. */
export function remedyList(suggestions: Suggestion[], session: Session): HTMLElement | undefined {
  return suggestions.length > 0
    ? h('ul', 'remedies', ...suggestions.map((each) => remedyRow(each, session)))
    : undefined;
}

function item(diagnostic: Diagnostic, session?: Session): HTMLElement {
  const { id, severity } = diagnostic;
  const { message, advice, original } = wordingOf(diagnostic);
  return h(
    'li',
    `diagnostic ${severity}`,
    h('div', 'row wrap', h('strong', 'severity', t.diagnostics[severity]), h('code', 'muted', id)),
    h('p', {}, message),
    advice && h('p', 'muted', advice),
    original && h('details', 'muted', h('summary', {}, t.diagnostics.original), h('p', { lang: 'en' }, original)),
    session && remedyList(suggestionsFor([diagnostic], session.settings), session),
  );
}

/** With a session, each has its remedies. */
export function diagnosticList(diagnostics: Diagnostic[], session?: Session): HTMLElement {
  const sorted = [...diagnostics].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const hidden = sorted.length - MOST_SHOWN;
  return h(
    'ul',
    { className: 'diagnostics', tabIndex: sorted.length > 1 ? 0 : -1 },
    ...sorted.slice(0, MOST_SHOWN).map((diagnostic) => item(diagnostic, session)),
    hidden > 0 && h('li', 'muted', t.more(hidden)),
  );
}
