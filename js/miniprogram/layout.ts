// Turns a Paddle.js model's files into modules that a WeChat mini-program can require. WeChat refuses to upload .dat
// files, and modules are the one thing that it documents a way to load from another subpackage.
import partLoader from '#part-loader';
import { ModelError } from '../common/errors.js';
import { joined, sizeOf } from '../common/join-bytes.js';
import { forLibrary } from '../library/remedies.js';
import type { Diagnostic, PackageReport, Report } from '../types.js';
import { toBase64 } from './base64.js';
import { encodeUtf8 } from './utf8.js';

/** Under WeChat's 2 MB, whether that is 2,000,000 bytes or 2,097,152. */
export const LARGEST_PART_KB = 1950;
/** Leaves the other half of the main package to the app and the runtime. */
const MAIN_PACKAGE_SHARE = 1_000_000;
export const ALL_PACKAGES = 30 * 1024 * 1024;
/** For a mini-program that a service provider develops on its owner's behalf. */
const ALL_PACKAGES_OF_PROVIDER = 20 * 1024 * 1024;
/** The bytes that we set aside for the code around a part's data. */
const PART_OVERHEAD = 100;

type Files = Record<string, Uint8Array>;

// Before it replaces a module, the command uses these marks to check that we wrote it.
const ENTRY_MARK = '// Written by paddlejs-opt.';
export const isOurEntryModule = (start: string): boolean => start.startsWith(ENTRY_MARK);
export const isOurPartModule = (start: string): boolean => /^exports\.checksum = -?\d+;\s+exports\.data =/.test(start);
export const partsRequiredBy = (entry: string): string[] => entry.match(/part_\d+\/data\.js/g) ?? [];

/** FNV-1a. */
const checksumOf = (bytes: Uint8Array) => bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261);

function partModules(content: Uint8Array, checksum: number, largest: number): Uint8Array[] {
  const step = Math.floor((largest - PART_OVERHEAD) / 4) * 3;
  return Array.from({ length: Math.ceil(content.length / step) }, (_, index) =>
    joined([
      encodeUtf8(`exports.checksum = ${checksum};\nexports.data = '`),
      toBase64(content.subarray(index * step, (index + 1) * step)),
      encodeUtf8("';\n"),
    ]),
  );
}

// The paths are spelled out, as WeChat's tools leave out of an upload the modules that they see no use of.
const entryModule = (contents: string, requires: string[]) => `${ENTRY_MARK}
// Use: const runner = new Runner(await require('./model.js').load());
${partLoader}
exports.read = (options) => partLoader.readParts({ ${contents}, parts: [
${requires.map((call) => `  () => ${call},\n`).join('')}] }, options);
exports.load = (options) => exports.read(options).then(partLoader.forRunner);
`;

/** Adds a warning if only some mini-programs can hold the output, and refuses it if none can. */
function withSizeJudged(bytes: number, diagnostics: Diagnostic[]): Diagnostic[] {
  const remedies = [
    { options: { precision: 'int8' }, purpose: 'make the weights smaller' },
    { options: { target: 'web' }, purpose: 'load the model from a server' },
  ];
  const over = (limit: number, whose: string) => {
    const message = `the output takes ${bytes} bytes, and all the packages of ${whose} may hold ${limit}`;
    return { message, values: { limit }, remedies };
  };
  if (bytes > ALL_PACKAGES) {
    const facts = over(ALL_PACKAGES, 'a mini-program');
    throw new ModelError([...diagnostics, forLibrary({ id: 'miniprogram-too-large', severity: 'error', ...facts })]);
  }
  if (bytes <= ALL_PACKAGES_OF_PROVIDER) return diagnostics;
  const facts = over(ALL_PACKAGES_OF_PROVIDER, 'a mini-program that a service provider develops');
  return [...diagnostics, forLibrary({ id: 'miniprogram-large', severity: 'warning', ...facts })];
}

/** `source` holds model.json and then its chunks, in order. */
export function forMiniProgram(
  source: Files,
  report: Report,
  partKb = LARGEST_PART_KB,
): { files: Files; report: Report } {
  const { 'model.json': json = new Uint8Array(), ...chunks } = source;
  const content = joined([json, ...Object.values(chunks)]);
  const checksum = checksumOf(content);
  const parts = partModules(content, checksum, partKb * 1024);
  const inMain = parts.length === 1 && sizeOf(parts) <= MAIN_PACKAGE_SHARE;

  const files: Files = {};
  const main: PackageReport = { root: '', files: ['model.js'], bytes: 0 };
  const packages = [main];
  const requires = parts.map((part, index) => {
    const root = `part_${index + 1}`;
    const name = `${root}/data.js`;
    files[name] = part;
    if (inMain) main.files.push(name);
    else packages.push({ root, files: [name], bytes: part.length });
    return `${inMain ? 'require' : 'require.async'}('./${name}')`;
  });
  const contents = `checksum: ${checksum}, jsonBytes: ${json.length}, total: ${content.length}`;
  files['model.js'] = encodeUtf8(entryModule(contents, requires));
  main.bytes = sizeOf(main.files.map((name) => files[name]!));

  const bytes = sizeOf(Object.values(files));
  const diagnostics = withSizeJudged(bytes, report.diagnostics);
  const weightBytes = Math.ceil(((content.length - json.length) * 4) / 3);
  const after = { ...report.after, bytes, weightBytes, modelBytes: bytes - weightBytes };
  return { files, report: { ...report, after, packages, diagnostics } };
}
