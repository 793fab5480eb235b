#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { WrongValueError } from '../common/errors.js';
import { flagOf } from '../flags/command-words.js';
import { ModelError, UsageError, listPasses } from '../node.js';
import { parseInvocation } from './arguments.js';
import { type Outcome, perform } from './commands.js';
import { helpText } from './help.js';
import { withFlagHint } from './hints.js';
import { progressReporter } from './progress.js';
import { printLine } from './standard-output.js';
import { diagnosticsText, printable } from './terminal.js';

async function main(args: string[]): Promise<number> {
  const invocation = parseInvocation(args);
  if (invocation.command === 'help') {
    await printLine([helpText(await listPasses())]);
    return 0;
  }
  if (invocation.command === 'version') {
    const manifest = readFileSync(new URL('../package.json', import.meta.url), 'utf8');
    await printLine([(JSON.parse(manifest) as { version: string }).version]);
    return 0;
  }
  const { onProgress, clear } = progressReporter();
  const work = { ...invocation, options: { ...invocation.options, onProgress } };
  const { result, answer, message, json } = await perform(work)
    .catch((cause: unknown): Outcome => {
      if (!(cause instanceof ModelError)) throw cause;
      return { result: { diagnostics: cause.diagnostics } };
    })
    .finally(clear);
  result.diagnostics = result.diagnostics.map((each) => withFlagHint(each, invocation.input));
  if (result.diagnostics.length > 0) console.error(diagnosticsText(result.diagnostics));
  if (json || invocation.json) await printLine(json?.() ?? [JSON.stringify(result)]);
  else if (answer) await printLine([answer]);
  else if (message) console.error(message);
  return result.diagnostics.some(({ severity }) => severity === 'error') ? 1 : 0;
}

function exitCodeAfter(cause: unknown): number {
  if (cause instanceof ModelError) {
    console.error(diagnosticsText(cause.diagnostics));
    return 1;
  }
  if (!(cause instanceof UsageError)) throw cause;
  const message =
    cause instanceof WrongValueError ? `${flagOf(cause.option)} must be ${cause.expected}.` : cause.message;
  console.error(`error: ${printable(message)}\nRun paddlejs-opt --help for the usage.`);
  return 2;
}

void main(process.argv.slice(2))
  .catch(exitCodeAfter)
  .then((code) => (process.exitCode = code));
