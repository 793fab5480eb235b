// Code that loads the result.
import { outputName } from './command-line.js';
import type { Result } from './conversion.js';
import { type Call, asTeam } from './trial/job.js';

/** Names come from the model, so they enter code only as string literals. */
const literal = (text: string) =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'").replaceAll('<', '\\x3c')}'`;

const IMPORT_BACKEND = "import '@paddlejs/paddlejs-backend-webgl';";

const RUNTIMES = {
  web: { name: 'paddlejs', imports: ["import * as paddlejs from '@paddlejs/paddlejs-core';", IMPORT_BACKEND] },
  onnx: { name: 'onnxruntime', imports: ["import * as onnxruntime from 'onnxruntime-web';"] },
};

function sourceOf({ model, settings }: Result): string {
  const name = outputName(model, settings);
  return settings.target === 'miniprogram' ? `require(${literal(`./${name}/model.js`)})` : literal(`/models/${name}`);
}

function asCode(value: unknown): string {
  if (typeof value === 'string') return literal(value);
  if (Array.isArray(value)) return `[${value.map(asCode).join(', ')}]`;
  if (typeof value === 'object' && value) return `{ ${propertiesOf(value).join(', ')} }`;
  return value === 1 / 255 ? '1 / 255' : String(value);
}

const propertiesOf = (object: object) =>
  Object.entries(object).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${asCode(value)}`));

/** `call` is undefined for a model that takes no picture. */
function callsFor(results: Result[], runtime: string, call?: Call): { imports: string; lines: string[] } {
  const options = `{ ${[runtime, ...(call && call.method !== 'run' ? propertiesOf(call.options) : [])].join(', ')} }`;
  if (call?.method === 'read') {
    const models = Object.entries(asTeam(results)).flatMap(([role, each]) =>
      each ? `  ${role}: ${sourceOf(each)},` : [],
    );
    const lines = ['const models = {', ...models, '};', `const ocr = await openOcr(models, ${options});`];
    return { imports: 'openOcr', lines: [...lines, 'const lines = await ocr.read(picture);'] };
  }
  const opening = `const model = await openModel(${sourceOf(results[0]!)}, ${options});`;
  if (!call) {
    const feeds = results[0]!.report.after.inputs.map(({ name }) => `${literal(name)}: { shape, data }`);
    return { imports: 'openModel', lines: [opening, `const { outputs } = await model.run({ ${feeds.join(', ')} });`] };
  }
  if (call.method === 'predict')
    return { imports: 'openModel', lines: [opening, 'const result = await model.predict(picture);'] };
  const input = `const input = prepareInput(picture, model.inputs, model.recipe, ${asCode(call.options)});`;
  return { imports: 'openModel, prepareInput', lines: [opening, input, 'const { outputs } = await model.run(input);'] };
}

/** The calls that trial/run-result.ts makes. */
export function snippetFor(results: Result[], call?: Call): string {
  const { target } = results[0]!.settings;
  const runtime = RUNTIMES[target === 'onnx' ? 'onnx' : 'web'];
  const { imports, lines } = callsFor(results, runtime.name, call);
  const setUp =
    target === 'miniprogram'
      ? ["requirePlugin('paddlejs-plugin').register(paddlejs, wx);", '', '// In an async function:']
      : [];
  return [...runtime.imports, `import { ${imports} } from 'paddlejs-opt/run';`, '', ...setUp, ...lines].join('\n');
}

/** For an application that has a Runner of its own already. Undefined if that cannot run the result. */
export function runnerSnippetFor(result: Result): string | undefined {
  const { model, settings, report } = result;
  if (settings.target === 'onnx' || report.diagnostics.some(({ id }) => id === 'cpu-fallback')) return undefined;
  const path = literal(`/models/${outputName(model, settings)}/model.json`);
  const runner = (source: string) => `const runner = new paddlejs.Runner({ ${source}, mean, std });`;
  if (settings.target === 'miniprogram') return runner(`...(await ${sourceOf(result)}.load())`);
  if (settings.precision === 'f32') return runner(`modelPath: ${path}`);
  return `import { loadModel } from 'paddlejs-opt/loader';\n\n${runner(`...(await loadModel(${path}))`)}`;
}

/** What a mini-program's app.json needs, if the model is too large for the main package. */
export function subpackagesFor({ model, settings, report }: Result): string | undefined {
  const entries = (report.packages ?? [])
    .filter(({ root }) => root)
    .map(({ root }) => `  ${JSON.stringify({ root: `${outputName(model, settings)}/${root}`, pages: [] })}`);
  return entries.length > 0 ? `"subpackages": [\n${entries.join(',\n')}\n]` : undefined;
}
