// The committed part of the sweep, as one archive: a tar file under Brotli, which finds what the programs share.
const fs = require('node:fs');
const { join } = require('node:path');
const { brotliCompressSync, brotliDecompressSync, constants } = require('node:zlib');
const { createTar, parseTar } = require('nanotar');
const { programOf } = require('./programs.cjs');

const selectionPath = join(__dirname, '../selection.tar.br');

/** `folders` has the files of each program, by its name. The same programs always give the same bytes. */
function writeSelection(folders) {
  const entries = Object.entries(folders).flatMap(([program, files]) =>
    Object.entries(files).map(([file, data]) => ({ name: `${program}/${file}`, data })),
  );
  const archive = createTar(entries, { attrs: { mtime: 0 } });
  fs.writeFileSync(selectionPath, brotliCompressSync(archive, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }));
}

function readSelection() {
  const folders = {};
  for (const { name, data = [] } of parseTar(brotliDecompressSync(fs.readFileSync(selectionPath)))) {
    const [program, file] = name.split('/');
    // A copy, as a view would take the whole archive along to the judge's worker.
    (folders[program] ??= {})[file] = new Uint8Array(data);
  }
  return Object.entries(folders).map(([name, files]) => programOf(name, files));
}

module.exports = { readSelection, selectionPath, writeSelection };
