const TAG = { width: 256, height: 257, compression: 259, stripOffsets: 273, samples: 277, rowsPerStrip: 278 };
const SHORT = 3;

/** The lines of the uncompressed RGBA TIFF that pdftocairo writes, as views of the file with nothing copied. */
export function tiffLines(file: Buffer): (y: number) => Uint8Array {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const little = file.toString('latin1', 0, 2) === 'II';
  const directory = view.getUint32(4, little);
  const fields = new Map<number, number>();
  for (let index = 0; index < view.getUint16(directory, little); index++) {
    const field = directory + 2 + index * 12;
    fields.set(view.getUint16(field, little), field);
  }

  const read = (tag: number, index = 0): number => {
    const field = fields.get(tag);
    if (field === undefined) throw new Error('pdftocairo wrote an incomplete TIFF.');
    const size = view.getUint16(field + 2, little) === SHORT ? 2 : 4;
    const inline = view.getUint32(field + 4, little) * size <= 4;
    const at = (inline ? field + 8 : view.getUint32(field + 8, little)) + index * size;
    return size === 2 ? view.getUint16(at, little) : view.getUint32(at, little);
  };

  if (read(TAG.compression) !== 1 || read(TAG.samples) !== 4) throw new Error('pdftocairo wrote an unexpected TIFF.');
  const lineBytes = read(TAG.width) * 4;
  const rowsPerStrip = read(TAG.rowsPerStrip);
  const lines = Array.from({ length: read(TAG.height) }, (_, y) => {
    const start = read(TAG.stripOffsets, Math.floor(y / rowsPerStrip)) + (y % rowsPerStrip) * lineBytes;
    return file.subarray(start, start + lineBytes);
  });
  return (y) => lines[y] ?? new Uint8Array();
}
