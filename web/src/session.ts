// The page's state, and all that can happen to it. Views read it and call its methods; it knows none of them.
import type { Diagnostic, PassInfo } from 'paddlejs-opt';
import { Conversion, type Result, type Status, working } from './conversion.js';
import { conversionOf, conversionsOf, folderFor, meaningOf } from './drops.js';
import { type Files, type ModelFiles, isLabelFile, joined } from './files/model-files.js';
import type { Choice, Model } from './model.js';
import { diagnosticsOf } from './problem.js';
import { DEFAULT_SETTINGS, OWN_SETTINGS, type Settings } from './settings.js';
import { textRoleOf } from './task-guess.js';
import { type Control, inWorker } from './work/client.js';

const MOST_UNDOS = 10;

/** A drop that changed nothing. */
export interface Stray {
  names: string[];
  diagnostics: Diagnostic[];
}

export class Session {
  /** One, or those of the models that read text together. */
  conversions: Conversion[] = [];
  passes: PassInfo[] = [];
  stray?: Stray;
  onChange = (): void => {};
  private selected = 0;
  private history: Conversion[][] = [];
  private opening?: AbortController;
  /** What was open while it held no model. Its files are added to the next model, if that lacks its weights. */
  private spare?: Model;

  get current(): Conversion | undefined {
    return this.conversions[this.selected];
  }

  get model(): Model | undefined {
    return this.current?.model;
  }

  get settings(): Settings {
    return this.current?.settings ?? DEFAULT_SETTINGS;
  }

  get status(): Status {
    if (this.opening) return working('unpack');
    if (this.current) return this.current.status;
    return this.stray ? { kind: 'failed', diagnostics: this.stray.diagnostics } : { kind: 'empty' };
  }

  /** All of them, or nothing while one is lacking. */
  get results(): Result[] | undefined {
    const results = this.conversions.flatMap(({ result }) => result ?? []);
    return results.length > 0 && results.length === this.conversions.length ? results : undefined;
  }

  get canUndo(): boolean {
    return this.history.length > 0;
  }

  open(dropped: Files | Promise<Files>): void {
    let names: string[] = [];
    void this.whileOpening(
      async (control) => {
        const files = await dropped;
        names = [...new Set([...files.keys()].map((path) => path.split('/')[0]!))];
        if (this.passes.length === 0) this.passes = await inWorker(control, 'listPasses');
        if (!(await this.take(await inWorker(control, 'openDrop', files), control))) {
          this.stray = { names, diagnostics: [] };
        }
      },
      () => names,
    );
  }

  /** With no changes, this tries again. */
  change(changes: Partial<Settings> = {}): void {
    const shared = Object.fromEntries(Object.entries(changes).filter(([key]) => !(key in OWN_SETTINGS)));
    const changed = (each: Conversion) => {
      const own = each === this.current ? changes : shared;
      return Object.keys(own).length > 0 ? new Conversion(each.model, { ...each.settings, ...own }) : each;
    };
    this.advance(this.conversions.map(changed));
  }

  /** Answers which of several models is meant. */
  choose(choice: Choice): void {
    this.advance([conversionOf({ ...this.model!, ...choice }, this.settings)]);
  }

  /** Shows another of the models that are open together. */
  select(conversion: Conversion): void {
    this.selected = this.conversions.indexOf(conversion);
    this.onChange();
  }

  /** Takes any file for the names of the classes, or for the recognizer's characters. */
  useLabels(name: string, file: Blob): void {
    const owner = this.conversions.find(({ model }) => model.summary && textRoleOf(model.summary) === 'recognizer');
    const { model, settings } = owner ?? this.current!;
    const labels = folderFor(model) + name;
    const labelled = new Conversion(
      { ...model, files: new Map(model.files).set(labels, file) },
      { ...settings, labels },
    );
    this.advance(this.conversions.map((each) => (each.model === model ? labelled : each)));
  }

  undo(): void {
    this.show(this.history.pop() ?? []);
  }

  cancel(): void {
    if (!this.opening) for (const conversion of this.conversions) conversion.cancel();
    this.stopOpening();
    this.onChange();
  }

  dismissStray(): void {
    this.stray = undefined;
    this.onChange();
  }

  close(): void {
    this.history = [];
    this.spare = undefined;
    this.show([]);
  }

  /** False if the drop is of no use. */
  private async take(drop: Model, control: Control): Promise<boolean> {
    const { current } = this;
    const meaning = meaningOf(drop, current);
    const [first, ...others] = drop.files;
    if (!current || meaning === 'model') {
      if (current?.model.isModelLike && current.model.choices.length === 0) this.spare = current.model;
      this.advance(conversionsOf(drop, this.settings), 0);
    } else if (meaning === 'stray' || !first) {
      return false;
    } else if (others.length === 0 && isLabelFile(first[0])) {
      this.useLabels(...first);
    } else {
      await this.replaceFiles(current, joined(current.model, drop, folderFor(current.model)), control);
    }
    return true;
  }

  private async replaceFiles(old: Conversion, files: ModelFiles, control: Control): Promise<void> {
    const found = await inWorker(control, 'survey', files);
    const choice = found.choices.find(({ entry }) => entry === old.model.entry);
    const renewed = new Conversion({ ...found, ...choice }, old.settings);
    this.advance(this.conversions.map((each) => (each === old ? renewed : each)));
  }

  private async whileOpening(job: (control: Control) => Promise<void>, names = (): string[] => []): Promise<void> {
    this.stopOpening();
    const { signal } = (this.opening = new AbortController());
    this.stray = undefined;
    this.onChange();
    try {
      await job({ signal });
    } catch (cause) {
      if (!signal.aborted) this.stray = { names: names(), diagnostics: diagnosticsOf(cause) };
    }
    if (signal.aborted) return;
    this.stopOpening();
    this.onChange();
  }

  private stopOpening(): void {
    this.opening?.abort();
    this.opening = undefined;
  }

  /** Goes to a state that Undo can come back from. */
  private advance(conversions: Conversion[], selected = this.selected): void {
    const isNew = conversions.some((each) => !this.conversions.includes(each));
    if (isNew && this.current) this.history = [...this.history, this.conversions].slice(-MOST_UNDOS);
    this.selected = selected;
    this.show(conversions);
  }

  private show(conversions: Conversion[]): void {
    this.stopOpening();
    for (const old of this.conversions) if (!conversions.includes(old)) old.cancel();
    this.conversions = conversions;
    if (!this.current) this.selected = 0;
    this.stray = undefined;
    for (const conversion of conversions) conversion.start(() => this.onProgress());
    this.onChange();
  }

  private onProgress(): void {
    const { current, spare } = this;
    if (current?.result) this.spare = undefined;
    const isOtherFolder = spare?.root && current?.model.root && spare.root !== current.model.root;
    if (!spare || isOtherFolder || current?.error?.id !== 'missing-file') return this.onChange();
    this.spare = undefined;
    const files = joined(spare, current.model, folderFor(spare));
    void this.whileOpening((control) => this.replaceFiles(current, files, control));
  }
}
