// How to load the result, and what it consists of.
import { outputName } from '../command-line.js';
import type { Result } from '../conversion.js';
import { h } from '../dom.js';
import { formatBytes } from '../format.js';
import { t } from '../i18n/index.js';
import { runnerSnippetFor, subpackagesFor } from '../snippet.js';
import { codeBlock, facts, section, tensorFacts } from './widgets.js';

export function usageTab(result: Result, snippet: HTMLElement): HTMLElement {
  const { files, model, settings, report } = result;
  const name = outputName(model, settings);
  const sizes = [...files].map(
    ([path, { size }]) => [settings.target === 'onnx' ? name : path, formatBytes(size)] as const,
  );
  const withRunner = runnerSnippetFor(result);
  const subpackages = subpackagesFor(result);
  return h(
    'div',
    'stack',
    h('p', {}, t.usage[settings.target](name)),
    snippet,
    withRunner && codeBlock(t.usage.withRunner, withRunner),
    subpackages && codeBlock(t.usage.appJson, subpackages),
    h(
      'div',
      'columns',
      section(t.usage.files, facts(sizes)),
      h(
        'div',
        'stack',
        section(t.inputs, tensorFacts(report.after.inputs)),
        section(t.outputs, tensorFacts(report.after.outputs)),
      ),
    ),
  );
}
