/** A .npy file. `descr` is NumPy's name for the element type, such as `<f4`, and `data` holds the elements' bytes. */
function npyFile(descr, shape, data) {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'), Buffer.from(data.buffer)]);
}

module.exports = { npyFile };
