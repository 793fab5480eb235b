#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { type ModelOnDisk, openModel } from '../disk/read-model.js';
import { writeFile, writeFolder } from '../disk/write-output.js';
import { ModelError, UsageError, check, evaluate, inspect, listPasses, optimize } from '../node.js';
import type { Diagnostic } from '../types.js';
import { type Invocation, parseInvocation } from './arguments.js';
import { helpText } from './help.js';
import { flagOf } from './option-flags.js';
import { packagesText } from './packages.js';
import { progressReporter } from './progress.js';
import { checkText, diagnosticsText, graphText, inspectionText, printable, reportText } from './text.js';

interface Outcome {
  result: { diagnostics: Diagnostic[] };
  /** For standard output, and for standard error, unless --json is given. */
  answer?: string;
  message?: string;
}

type Work = Extract<Invocation, { input: string }>;

async function convert(model: ModelOnDisk, { output, options, unoptimized, describe }: Work): Promise<Outcome> {
  const { inputShape, inputValues } = options;
  if (describe) console.error(`${inspectionText(await inspect(model.input, { inputShape, inputValues }))}\n`);
  const optional = unoptimized ? (await listPasses()).filter(({ required }) => !required) : undefined;
  const disable = optional?.map(({ name }) => name) ?? options.disable;
  const { files, report } = await optimize(model.input, { ...options, disable });
  const onnx = files['model.onnx'];
  if (onnx) writeFile(output, onnx, model);
  else writeFolder(output, files, model, options.graphOnly ?? false);
  const sections = [reportText(report), report.packages && packagesText(report.packages, output)];
  return { result: report, message: [...sections.filter(Boolean), `Wrote ${printable(output)}`].join('\n\n') };
}

async function perform(work: Work): Promise<Outcome> {
  const { command, options } = work;
  const model = openModel(work.input, work.params);
  switch (command) {
    case 'optimize':
      return convert(model, work);
    case 'inspect': {
      const result = await inspect(model.input, options);
      return { result, answer: result.graph === undefined ? inspectionText(result) : graphText(result.graph) };
    }
    case 'check': {
      const result = await check(model.input, options);
      return { result, message: checkText(result) };
    }
    case 'evaluate': {
      const { outputs, diagnostics } = await evaluate(model.input, options);
      const result = { outputs: outputs.map((each) => ({ ...each, data: Array.from(each.data) })), diagnostics };
      return { result, answer: JSON.stringify(result) };
    }
  }
}

async function main(args: string[]): Promise<number> {
  const invocation = parseInvocation(args);
  if (invocation.command === 'help') {
    console.log(helpText(await listPasses()));
    return 0;
  }
  if (invocation.command === 'version') {
    const manifest = readFileSync(new URL('../package.json', import.meta.url), 'utf8');
    console.log((JSON.parse(manifest) as { version: string }).version);
    return 0;
  }
  const { onProgress, clear } = progressReporter();
  const { result, answer, message } = await perform({ ...invocation, options: { ...invocation.options, onProgress } })
    .catch((cause: unknown): Outcome => {
      if (!(cause instanceof ModelError)) throw cause;
      return { result: { diagnostics: cause.diagnostics } };
    })
    .finally(clear);
  if (result.diagnostics.length > 0) console.error(diagnosticsText(result.diagnostics));
  if (invocation.json) console.log(JSON.stringify(result));
  else if (answer) console.log(answer);
  else if (message) console.error(message);
  return result.diagnostics.some(({ severity }) => severity === 'error') ? 1 : 0;
}

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (cause: unknown) => {
    if (!(cause instanceof UsageError)) throw cause;
    const message = cause.message.replace(/^\w+(?= must be)/, flagOf);
    console.error(`error: ${printable(message)}\nRun paddlejs-opt --help for the usage.`);
    process.exitCode = 2;
  },
);
