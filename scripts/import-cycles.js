// An ESLint rule against cycles of imports. Unlike eslint-plugin-import's, it counts imports of types too.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import typescript from 'typescript';

const fileOf = (importer, request) => resolve(dirname(importer), request.replace(/\.js$/, '.ts'));

const importsByFile = new Map();

function importsOf(file) {
  if (!importsByFile.has(file)) {
    const { importedFiles } = typescript.preProcessFile(existsSync(file) ? readFileSync(file, 'utf8') : '');
    const own = importedFiles.filter(({ fileName }) => fileName.startsWith('.'));
    importsByFile.set(
      file,
      own.map(({ fileName }) => fileOf(file, fileName)),
    );
  }
  return importsByFile.get(file);
}

/** The shortest chain of imports from one file to another, if there is one. */
function chainBetween(start, goal) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    if (file === goal) return chain;
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
}

export const noImportCycles = {
  create: (context) => ({
    'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration'({ source }) {
      if (!source?.value.startsWith('.')) return;
      const chain = chainBetween(fileOf(context.filename, source.value), context.filename);
      const names = chain?.map((file) => relative(context.cwd, file)).join(' -> ');
      if (chain) context.report({ node: source, message: `This import leads back here: ${names}` });
    },
  }),
};
