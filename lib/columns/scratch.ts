// Floats on their way into the addon. V8 answers a stream of large, short-lived buffers with full
// collections, which cost more than filling them; so a few are used again.

const MOST_SPARE_BYTES = 16 * 2 ** 20;
const LEAST_CELLS = 4096;

const spare: ArrayBuffer[] = [];

/** `length` NaNs. */
export function borrowFloats(length: number): Float64Array<ArrayBuffer> {
  const place =
    length < LEAST_CELLS ? -1 : spare.findIndex(({ byteLength }) => byteLength >= 8 * length);
  const floats =
    place < 0 ? new Float64Array(length) : new Float64Array(spare.splice(place, 1)[0], 0, length);
  return floats.fill(Number.NaN);
}

/** They must not be used afterwards. */
export function returnFloats({ buffer, length }: Float64Array<ArrayBuffer>): void {
  if (length >= LEAST_CELLS) spare.push(buffer);
  while (spare.reduce((bytes, { byteLength }) => bytes + byteLength, 0) > MOST_SPARE_BYTES)
    spare.shift();
}
