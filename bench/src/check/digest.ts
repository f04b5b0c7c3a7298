import type { Numbers, Table, Text } from './table.js';

export interface Digest {
  rows: number;
  columns: ColumnDigest[];
}

export interface ColumnDigest {
  /** Ties each cell to the cells on its left. The order of the rows does not matter. */
  content: Checksum;
  /** Ties each cell to its row number. */
  order: Checksum;
  /** The sum of the absolute values of a rounded column, by which its sums are judged. */
  magnitude: number;
}

export interface Checksum {
  /** Covers what must match exactly: the cells, or in a rounded column which ones are missing. */
  hash: number;
  /** Covers the values of a rounded column: their sum, each with a pseudorandom weight. */
  sum: number;
}

/** The first `exact` columns are hashed. The rest are floats that engines round differently. */
export function digest({ rows, columns }: Table, exact = Infinity): Digest {
  const rowHashes = new Int32Array(rows);
  const cellHashes = new Int32Array(rows);
  const digests: ColumnDigest[] = [];
  for (const column of columns) {
    let rounded: Numbers | undefined;
    if (!(column instanceof Float64Array)) {
      hashText(column, cellHashes);
    } else if (digests.length < exact) {
      hashNumbers(column, cellHashes);
    } else {
      hashPresence(column, cellHashes);
      rounded = column;
    }
    digests.push(absorb(rowHashes, cellHashes, rounded));
  }
  return { rows, columns: digests };
}

/** Folds a column into the hash of each row so far, and sums it up. */
function absorb(rowHashes: Int32Array, cellHashes: Int32Array, rounded?: Numbers): ColumnDigest {
  const content = { hash: 0, sum: 0 };
  const order = { hash: 0, sum: 0 };
  let magnitude = 0;
  for (let row = 0; row < rowHashes.length; row++) {
    const byContent = mix(rowHashes[row], cellHashes[row]);
    const byOrder = mix(row, cellHashes[row]);
    rowHashes[row] = byContent;
    content.hash = (content.hash + byContent) | 0;
    order.hash = (order.hash + byOrder) | 0;
    if (rounded && cellHashes[row] !== MISSING) {
      content.sum += rounded[row] * weight(byContent);
      order.sum += rounded[row] * weight(byOrder);
      magnitude += Math.abs(rounded[row]);
    }
  }
  return { content, order, magnitude };
}

const MISSING = 0;
const NEWLINE = 10;
const FNV_PRIME = 0x01000193;

function hashText(batches: Text, hashes: Int32Array): void {
  let row = 0;
  for (const bytes of batches) {
    let hash = MISSING;
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] === NEWLINE) {
        hashes[row++] = hash;
        hash = MISSING;
      } else {
        hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
      }
    }
  }
  if (row !== hashes.length) throw new Error(`expected ${hashes.length} cells, found ${row}`);
}

function hashNumbers(values: Numbers, hashes: Int32Array): void {
  const value = new Float64Array(1);
  const halves = new Int32Array(value.buffer);
  for (let row = 0; row < hashes.length; row++) {
    value[0] = values[row] + 0; // -0 becomes 0
    hashes[row] = Number.isNaN(value[0]) ? MISSING : mix(halves[0], halves[1]);
  }
}

/** Infinity counts as missing: rounding can turn one engine's 0 / 0 into another's x / 0. */
function hashPresence(values: Numbers, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) {
    hashes[row] = Number.isFinite(values[row]) ? 1 : MISSING;
  }
}

/** Combines two words, with the finalizer of MurmurHash3. */
function mix(a: number, b: number): number {
  let hash = Math.imul(a + 1, 0x9e3779b1) ^ b;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Between 1 and 2, so that no row counts for nothing and a bias cannot cancel out. */
function weight(hash: number): number {
  return 1 + (hash >>> 0) / 2 ** 32;
}
