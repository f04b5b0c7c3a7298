// Small random changes to bytes.
const below = (count) => Math.floor(Math.random() * count);
export const among = (items) => items[below(items.length)];

const EDGES = [
  0,
  1,
  -1,
  127,
  128,
  255,
  2 ** 15,
  2 ** 16,
  2 ** 24,
  2 ** 31 - 1,
  -(2 ** 31),
  2 ** 53,
];
const VALUES = [
  'null',
  'true',
  '[]',
  '{}',
  '""',
  '[null]',
  '1e999',
  '0.5',
  '9'.repeat(20),
  ...EDGES,
];
const ODD_TEXT = ['"__proto__"', '"constructor"', 'constructor', 'é', '😀', '\ufeff', '\r', '\0'];

const splice = (bytes, at, count, piece) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(piece), bytes.subarray(at + count)]);

/** Leaves every offset true. */
const overwrite = (bytes, at, piece) => splice(bytes, at, piece.length, piece);

function someOf(bytes) {
  const at = below(bytes.length);
  return bytes.subarray(at, at + 1 + below(among([4, 16, 200])));
}

function replaceToken(bytes, pattern, pieces) {
  const token = among([...bytes.toString('latin1').matchAll(pattern)]);
  return token ? splice(bytes, token.index, token[0].length, `${among(pieces)}`) : bytes;
}

const integer = (value, size) => new Uint8Array(BigInt64Array.of(BigInt(value)).buffer, 0, size);

const MUTATIONS = [
  (bytes, at) => overwrite(bytes, at, [bytes[at] ^ (1 << below(8))]),
  (bytes, at) => overwrite(bytes, at, [bytes[at] + below(9) - 4]),
  (bytes, at) => overwrite(bytes, at, [below(among([24, 256]))]),
  (bytes, at) => overwrite(bytes, at & ~3, integer(among(EDGES), among([2, 4, 8]))),
  (bytes, at) => overwrite(bytes, at, someOf(bytes)),
  (bytes, at) => splice(bytes, at, 1 + below(among([2, 16, 200])), ''),
  (bytes, at) => splice(bytes, at, 0, [32 + below(95)]),
  (bytes, at) => splice(bytes, at, 0, among(ODD_TEXT)),
  (bytes, at, { other }) => splice(bytes, at, below(4), someOf(other)),
  (bytes, at, { words }) => splice(bytes, at, below(2), among(words)),
  (bytes, _, { words }) => replaceToken(bytes, /[a-z_]+/gi, words),
  (bytes) => replaceToken(bytes, /\d+/g, [...EDGES, below(100), '9'.repeat(below(400))]),
  (bytes) => replaceToken(bytes, /"[^"]*"|\[[^[\]]*\]|\{[^{}]*\}|\d+/g, VALUES),
  // Now and then, a long run: it finds what is quadratic, and what recurses.
  (bytes, at) => {
    const piece = bytes.subarray(at, at + 1 + below(6));
    const times = below(40) === 0 ? 20_000 : below(8);
    return splice(bytes, at, 0, Buffer.concat(Array(times).fill(piece)));
  },
];

/** @param material `other`, an input to take pieces of; and `words` to insert. */
export function mutate(bytes, material) {
  let changed = bytes;
  for (let count = among([1, 1, 1, 2, 2, 4]); count > 0; count--)
    changed = among(MUTATIONS)(changed, below(changed.length + 1), material);
  return changed;
}
