import type { Diagnostic, Remedy } from 'paddlejs-opt';
import { h } from '../dom.js';
import { lookUp, t } from '../i18n/index.js';
import { suggestionFor } from '../remedies.js';
import type { Session } from '../session.js';
import { button } from './widgets.js';

const MOST_SHOWN = 50;
const SEVERITIES = ['error', 'warning', 'info'];

function remedyRow(remedy: Remedy, session?: Session): HTMLElement | undefined {
  const suggestion = suggestionFor(remedy, session?.settings);
  if (!suggestion) return undefined;
  const { setting, text, change } = suggestion;
  const control = t.settings[setting];
  return h(
    'div',
    'row wrap',
    h('strong', {}, typeof control === 'string' ? control : control.label),
    text && h('code', {}, text),
    h('span', { lang: 'en', className: 'muted' }, `to ${remedy.purpose}`),
    session && change && button('small', () => session.change(change), t.diagnostics.apply),
  );
}

function item({ id, severity, message, hint, advice, remedies }: Diagnostic, session?: Session): HTMLElement {
  // The library's own hint speaks of flags, which the page does not have.
  const note = remedies ? advice : hint;
  const gist = lookUp(t.diagnostics.gists, id);
  return h(
    'li',
    `diagnostic ${severity}`,
    h('div', 'row wrap', h('strong', 'severity', t.diagnostics[severity]), gist, h('code', 'muted', id)),
    // The library speaks English.
    h('p', { lang: 'en' }, message),
    note && h('p', { lang: 'en', className: 'muted' }, note),
    ...(remedies ?? []).map((remedy) => remedyRow(remedy, session)),
  );
}

/** With a session, a remedy that leaves nothing to choose can be applied with a button. */
export function diagnosticList(diagnostics: Diagnostic[], session?: Session): HTMLElement {
  const sorted = [...diagnostics].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const hidden = sorted.length - MOST_SHOWN;
  return h(
    'ul',
    'diagnostics',
    ...sorted.slice(0, MOST_SHOWN).map((diagnostic) => item(diagnostic, session)),
    hidden > 0 && h('li', 'muted', t.more(hidden)),
  );
}
