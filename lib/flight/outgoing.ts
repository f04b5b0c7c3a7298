// A frame as Flight's messages: the stream that `toFeather` writes, cut at its joints.
import type { Writable } from 'node:stream';
import { type Frame, newFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { maskSlice } from '../algebra/operators/mask.js';
import type { Task } from '../engine/task.js';
import { type Encoding, encodingOf } from '../io/ipc/encoding.js';
import { Table } from '../io/ipc/flatbuffer.js';
import { writeMessages } from '../io/ipc/write.js';
import { type Outlet, writeTo } from '../io/outlet.js';
import type { Recipe } from '../planner/recipe.js';
import { type Data, MESSAGE_BYTES } from './protocol.js';

/** The first row, and the one after the last. */
export type Span = readonly [number, number];

/** A few bytes are left for the envelope. */
const PACKING = { codec: 'none', level: undefined, mostBytes: MESSAGE_BYTES - 64 };

/** The types of `object` columns are those of the whole, so that every span has one schema. */
function within(encoding: Encoding, span: Span): Encoding {
  const cells = encoding.columns.map((column) => column.cells);
  const part = maskSlice(newFrame(encoding.rows, cells, Labels.of([...cells.keys()])), ...span);
  const columns = encoding.columns.map(({ field }, j) => ({ field, cells: part.columns[j] }));
  return { ...encoding, rows: part.rows, columns };
}

/** Asks for so many bytes at a time, and gives each message once it is whole. */
function* messageCutter(): Generator<number | Data, never, Buffer> {
  for (;;) {
    const prefix = yield 8;
    const header = yield prefix.readInt32LE(4);
    const body = yield Table.root(header).integer(3, 'Int64');
    yield { header, body };
  }
}

function inMessages(send: (data: Data) => Promise<void>): WritableStream<Uint8Array> {
  const cutter = messageCutter();
  let next = cutter.next().value;
  let held: Buffer = Buffer.alloc(next as number);
  let filled = 0;
  return new WritableStream({
    async write(bytes) {
      for (let at = 0; ; ) {
        const taken = bytes.subarray(at, at + held.length - filled);
        held.set(taken, filled);
        [at, filled] = [at + taken.length, filled + taken.length];
        if (filled < held.length) return;
        for (next = cutter.next(held).value; typeof next !== 'number'; next = cutter.next().value)
          await send(next);
        [held, filled] = [Buffer.allocUnsafe(next), 0];
      }
    },
  });
}

/** Resolves once the network has taken the message, which is what holds the query back. */
export function written(call: Writable, message: object, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    // A call that has been cancelled never answers.
    signal.addEventListener('abort', reject);
    call.write(message, (error) => {
      signal.removeEventListener('abort', reject);
      error ? reject(error) : resolve();
    });
  });
}

/** Computes a frame on other threads, no faster than `send` takes its messages. */
export function sendFrame(
  method: string,
  recipe: Recipe,
  send: (data: Data) => Promise<void>,
  { span, signal }: { span?: Span; signal: AbortSignal },
): Promise<void> {
  function* writer(frame: Frame, outlet: Outlet): Task<void> {
    const whole = yield* encodingOf(frame, method);
    yield* writeMessages(span ? within(whole, span) : whole, outlet, PACKING);
  }
  return writeTo(method, recipe, inMessages(send), writer, { signal });
}
