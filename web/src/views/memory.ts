// What the user has chosen to look at. It outlives each result, and a change of language.
import type { t } from '../i18n/index.js';
import type { Session } from '../session.js';
import { type Choices, USUAL_CHOICES } from '../trial/call.js';

export class Memory {
  tab: keyof typeof t.tabs = 'overview';
  choices: Choices = USUAL_CHOICES;
  /** The user's own. It stays for the next model too. */
  picture?: ImageData;
  private drop?: unknown;

  /** Resets the choices for a new model. Models that read text together open on "Try it". */
  follow({ model, conversions }: Session): void {
    if (model?.choices === this.drop) return;
    this.drop = model?.choices;
    this.tab = conversions.length > 1 ? 'trial' : 'overview';
    this.choices = USUAL_CHOICES;
  }
}
