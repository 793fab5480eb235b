// "Try it". It runs whenever it is in view and what it shows is out of date.
import type { Result } from '../conversion.js';
import { type Child, fill, h } from '../dom.js';
import { filePicker } from '../files/gather.js';
import { t } from '../i18n/index.js';
import { diagnosticsOf } from '../problem.js';
import type { Session } from '../session.js';
import { snippetFor } from '../snippet.js';
import { type Choices, callFor, lacksCharacters, recipeObstacle, takesPicture, taskOf } from '../trial/call.js';
import type { Experiment } from '../trial/job.js';
import { pixelsOf, testLine, testPattern } from '../trial/picture.js';
import { runTrial } from '../trial/trial.js';
import { cameraView } from './camera.js';
import { diagnosticList } from './diagnostics.js';
import type { Memory } from './memory.js';
import { labelsButton } from './settings-panel.js';
import { choiceControls } from './trial-choices.js';
import { runColumns, trialReport } from './trial-report.js';
import { button, codeBlock, icon, progressBar } from './widgets.js';

const alert = (...content: Child[]) => h('div', { role: 'alert' }, ...content);

export class TrialTab {
  readonly element = h('div', 'stack');
  /** The same code, for the tab "Use it". */
  readonly usage = h('div');
  private readonly outcome = h('div', 'stack');
  private work = new AbortController();
  private shown: unknown[] = [];
  private isStale = true;

  constructor(
    private readonly session: Session,
    private readonly memory: Memory,
  ) {}

  update(): void {
    const { session, memory } = this;
    const state = [memory.choices, memory.picture, ...session.conversions.map(({ result }) => result)];
    if (state.length !== this.shown.length || state.some((part, index) => part !== this.shown[index])) {
      this.shown = state;
      this.isStale = true;
      this.work.abort();
      this.showControls();
    }
    if (this.isStale && memory.tab === 'trial') void this.run();
  }

  async usePicture(file: Blob): Promise<void> {
    try {
      const bitmap = await createImageBitmap(file);
      this.setPicture(pixelsOf(bitmap, bitmap.width, bitmap.height));
    } catch {
      this.complain(t.trial.badPicture);
    }
  }

  dispose(): void {
    this.work.abort();
  }

  private setPicture(picture?: ImageData): void {
    this.memory.picture = picture;
    this.update();
  }

  private choose(changes: Partial<Choices>): void {
    this.memory.choices = { ...this.memory.choices, ...changes };
    this.update();
  }

  /** Stops the trial that is running. */
  private restart(): AbortSignal {
    this.work.abort();
    this.isStale = false;
    return (this.work = new AbortController()).signal;
  }

  private complain(text: string): void {
    this.restart();
    fill(this.outcome, alert(h('p', 'diagnostic error', text)));
  }

  private showControls(): void {
    const { session, memory } = this;
    const { results } = session;
    if (!results) {
      // A lone model's last trial stays in place while it is optimized again.
      const note = () => h('p', 'muted', t.trial.waitingForOthers);
      if (session.conversions.length > 1) for (const place of [this.element, this.usage]) fill(place, note());
      return;
    }
    const call = results.every(takesPicture) ? callFor(results, memory.choices) : undefined;
    const snippet = snippetFor(results, call);
    fill(this.usage, codeBlock(t.usage.code, snippet));
    if (!call) return fill(this.element, h('p', 'muted', t.trial.notPictures));
    const picker = filePicker({ accept: 'image/*' }, ([first]) => void this.usePicture(first![1]));
    const lacking = lacksCharacters(results, memory.choices);
    const isMiniProgram = results[0]!.settings.target === 'miniprogram';
    fill(
      this.element,
      h(
        'div',
        'row wrap',
        button('primary', () => picker.click(), t.trial.choosePicture),
        button('', () => void this.openCamera(), t.trial.camera),
        memory.picture && button('', () => this.setPicture(), t.trial.usePattern),
        button('', () => void this.run(), icon('play'), t.trial.run),
        h('span', 'muted', t.trial.dropOrPaste),
        picker,
      ),
      lacking &&
        h(
          'div',
          'banner warning row spread wrap',
          h('p', {}, t.trial.needsCharacters),
          labelsButton(session, '', t.trial.chooseCharacters),
        ),
      this.outcome,
      h('div', 'trial-choices', ...choiceControls(results, memory.choices, (changes) => this.choose(changes))),
      codeBlock(isMiniProgram ? t.trial.miniProgramCode : t.trial.code, snippet),
    );
  }

  private async openCamera(): Promise<void> {
    const signal = this.restart();
    try {
      const view = await cameraView(
        signal,
        (picture) => this.setPicture(picture),
        () => void this.run(),
      );
      if (signal.aborted) return;
      // The user may have left while the browser asked for permission.
      if (this.element.isConnected) fill(this.outcome, view);
      else void this.run();
    } catch {
      if (!signal.aborted) this.complain(t.trial.noCamera);
    }
  }

  private experimentFor(results: Result[]): Experiment {
    const { choices, picture } = this.memory;
    const readsOneLine = results.length === 1 && /^text-(recognition|direction)$/.test(taskOf(results[0]!, choices));
    return {
      call: callFor(results, choices),
      picture: picture ?? (readsOneLine ? testLine() : testPattern()),
      halfFloats: choices.halfFloats && results[0]!.settings.target !== 'onnx',
    };
  }

  private async run(): Promise<void> {
    const { results } = this.session;
    if (!results) return;
    const signal = this.restart();
    const cannotRead = results.length > 1 && lacksCharacters(results, this.memory.choices);
    if (cannotRead || !results.every(takesPicture)) return fill(this.outcome);
    const experiment = this.experimentFor(results);
    const obstacle = recipeObstacle(results, experiment.call);
    if (obstacle) return fill(this.outcome, alert(diagnosticList([obstacle])));
    const progress = progressBar(() => {
      this.restart();
      fill(this.outcome, h('p', 'muted', t.setback.cancelledTitle));
    });
    fill(this.outcome, progress.element);
    try {
      const trial = await runTrial(results, experiment, { signal, onProgress: progress.update }, (result) =>
        this.outcome.prepend(runColumns(results[0]!, { result }, experiment)),
      );
      fill(this.outcome, ...trialReport(results[0]!, trial, experiment));
    } catch (cause) {
      if (!signal.aborted) fill(this.outcome, alert(diagnosticList(diagnosticsOf(cause))));
    }
  }
}
