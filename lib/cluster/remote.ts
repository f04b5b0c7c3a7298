// What a driver holds of the columns on a cluster: where their rows lie, and no cells.
import type { Column, Handle, Home } from '../engine/addon.js';
import { idAbroad, release, retain } from '../engine/memory.js';
import type { Storage } from '../engine/stage.js';
import { ROW_BYTES } from '../planner/partitioned/shuffle.js';
import type { ColumnSpec, Extent, Layout } from './orders.js';

export interface Block {
  readonly name: number;
  users: number;
}

/** A cluster, as its columns know it. */
export interface Keeper extends Home {
  readonly partitionBytes: number;
  /** Takes a user from each block, and frees those that have no other. */
  leave(blocks: Iterable<Block>): void;
}

/** Some rows of one column of a block. */
export interface Piece {
  readonly block: Block;
  readonly extent: Extent;
  readonly first: number;
  readonly rows: number;
  readonly shift: number;
}

export function pieceOf(block: Block, extent: Extent, shift = 0): Piece {
  return { block, extent, first: 0, rows: extent.rows, shift };
}

function idOfUser(home: Keeper, blocks: ReadonlySet<Block>): number {
  for (const block of blocks) block.users++;
  return idAbroad(() => home.leave(blocks));
}

export class RemoteColumn implements Column {
  readonly id: number;
  readonly spilled = true;
  readonly home: Keeper;
  readonly storage: Storage;
  readonly width: number;
  readonly rows: number;
  readonly bytes: number = 0;
  readonly broadcasts: boolean;
  heaps?: ReadonlySet<object>;
  readonly pieces: readonly Piece[];
  /** The first row of each piece, and then `rows`. */
  readonly #starts = [0];

  constructor(home: Keeper, { storage, width }: Layout, pieces: readonly Piece[]) {
    this.home = home;
    this.storage = storage;
    this.width = width;
    this.pieces = pieces.filter(({ rows }) => rows > 0);
    for (const [p, { rows, extent }] of this.pieces.entries()) {
      this.#starts.push(this.#starts[p] + rows);
      this.bytes += Math.ceil((extent.bytes * rows) / extent.rows);
    }
    this.rows = this.#starts[this.pieces.length];
    this.broadcasts = this.bytes + this.rows * ROW_BYTES <= home.partitionBytes;
    this.id = idOfUser(home, new Set(this.pieces.map(({ block }) => block)));
  }

  piecesOf(start: number, count: number): Piece[] {
    let [p, high] = [0, this.pieces.length];
    while (high - p > 1) {
      const middle = (p + high) >> 1;
      if (this.#starts[middle] <= start) p = middle;
      else high = middle;
    }
    const pieces: Piece[] = [];
    for (let row = start; row < start + count; row = this.#starts[++p]) {
      const rows = Math.min(start + count, this.#starts[p + 1]) - row;
      const piece = this.pieces[p];
      pieces.push({ ...piece, first: piece.first + row - this.#starts[p], rows });
    }
    return pieces;
  }

  /** @param placeOf What the reader calls a block. */
  specOf(placeOf: (block: Block) => number, start = 0, count = this.rows): ColumnSpec {
    const readings = this.piecesOf(start, count).map(({ block, extent, first, rows, shift }) => {
      const { partRows } = extent;
      const part = extent.part + Math.floor(first / partRows);
      return { block: placeOf(block), part, partRows, skip: first % partRows, rows, shift };
    });
    return { storage: this.storage, width: this.width, readings };
  }
}

/** A key table, which each worker that needs it builds from the keys. */
export class RemoteIndex implements Handle {
  readonly id: number;
  readonly spilled = true;
  readonly keys: readonly RemoteColumn[];

  constructor(keys: readonly RemoteColumn[]) {
    this.keys = keys.map(retain);
    this.id = idAbroad(() => keys.forEach(release));
  }
}
