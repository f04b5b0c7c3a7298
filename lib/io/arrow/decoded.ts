// Arrays that we store differently, handed to the decoders of the IPC reader as batches in memory.
import type { Data, DataType, Decimal, Time } from 'apache-arrow';
import type { Expr } from '../../algebra/expr.js';
import { indexFrame } from '../../algebra/frame.js';
import { runSync } from '../../engine/task.js';
import { ParserError, ValueError } from '../../errors.js';
import { collect } from '../../planner/look.js';
import { contentInMemory } from '../content.js';
import { Input } from '../input.js';
import { BatchLayout } from '../ipc/layouts.js';
import type { Block } from '../ipc/messages.js';
import { IpcScan } from '../ipc/scan.js';
import type { ArrowType, Kind } from '../ipc/schema.js';
import { arrow, typeName } from './library.js';
import { checkLayout } from './validate.js';

type Extent = [offset: number, size: number];

/** Buffers, laid end to end. */
class Body {
  readonly parts: Uint8Array[] = [];
  size = 0;
  readonly #shared = new Map<readonly Uint8Array[], Extent[]>();

  add({ buffer, byteOffset, byteLength }: ArrayBufferView): Extent {
    this.parts.push(new Uint8Array(buffer, byteOffset, byteLength));
    this.size += byteLength;
    return [this.size - byteLength, byteLength];
  }

  addNumbers(numbers: readonly number[]): Extent {
    return this.add(BigInt64Array.from(numbers, BigInt));
  }

  /** Slices of one array of views have the same data buffers. */
  addOnce(buffers: readonly Uint8Array[]): Extent[] {
    const extents = this.#shared.get(buffers) ?? buffers.map((buffer) => this.add(buffer));
    this.#shared.set(buffers, extents);
    return extents;
  }
}

/** A slice has had its values cut, but not its bitmap. */
function validityOf({ nullCount, nullBitmap, offset, length }: Data): Uint8Array {
  if (nullCount === 0) return new Uint8Array();
  const own = nullBitmap.subarray(Math.floor(offset / 8), Math.ceil((offset + length) / 8));
  return arrow().util.truncateBitmap(offset % 8, length, own);
}

/** A batch of one array. Its body is all the bytes up to its end. */
function blockOf(data: Data, body: Body): Block {
  checkLayout(data);
  const { length, nullCount, values, stride, variadicBuffers = [] } = data;
  const buffers = [
    body.add(validityOf(data)),
    body.add(values.subarray(0, length * stride)),
    ...body.addOnce(variadicBuffers),
  ];
  const lists = [[length, nullCount], buffers.flat(), [variadicBuffers.length]];
  const extents = lists.flatMap((numbers) => body.addNumbers(numbers));
  return { rows: length, numbers: [length, 0, 0, 0, ...extents, 0, body.size] };
}

function ipcType(type: DataType): ArrowType {
  const { precision, scale, unit, bitWidth } = type as Pick<Decimal, 'precision' | 'scale'> & Time;
  return { kind: typeName(type) as Kind, precision, scale, unit, bits: bitWidth };
}

/** Text views, decimals, times of day or half floats, as a column in memory over rows of its own. */
export function decoded(type: DataType, chunks: readonly Data[]): Expr {
  const body = new Body();
  const batches = chunks.filter(({ length }) => length > 0).map((data) => blockOf(data, body));
  const layout = new BatchLayout({ isV4: false, dictionaries: new Map() });
  const column = layout.next({ name: '', type: ipcType(type), children: [] });
  const input = new Input(contentInMemory('table', Buffer.concat(body.parts)));
  const { fields } = new IpcScan(input, batches, [column]);
  try {
    return runSync(collect([indexFrame(fields, [null])]))[0].index[0];
  } catch (cause) {
    if (!(cause instanceof ParserError)) throw cause;
    // The caller names the column.
    throw new ValueError(cause.message.replace("table, column '': ", ''), { cause });
  }
}
