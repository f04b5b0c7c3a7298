// Messages on a pipe: two lengths, some JSON, and some bytes. python/sunbear_ray/frames.py is the other end.
import * as errors from '../../errors.js';

const LENGTHS_BYTES = 8;

/** An error on its way between processes. */
export interface Failure {
  readonly name: string;
  readonly message: string;
}

export function errorOf({ name, message }: Failure): errors.SunbearError {
  const known = Object.entries(errors).find(([known]) => known === name);
  return known ? new known[1](message) : new errors.SunbearError(`${name}: ${message}`);
}

/** What goes before a body. */
export function headerOf(message: object, body: readonly Uint8Array[]): Buffer {
  const bodyBytes = body.reduce((sum, { length }) => sum + length, 0);
  const text = JSON.stringify(message);
  const header = Buffer.allocUnsafe(LENGTHS_BYTES + Buffer.byteLength(text));
  header.writeUInt32LE(header.write(text, LENGTHS_BYTES), 0);
  header.writeUInt32LE(bodyBytes, 4);
  return header;
}

/** Yields each buffer that is to be filled from the pipe, and returns the message that they hold. */
export function* frameFrom<M>(): Generator<Buffer, { message: M; body: Buffer }> {
  const lengths = Buffer.allocUnsafe(LENGTHS_BYTES);
  yield lengths;
  const text = Buffer.allocUnsafe(lengths.readUInt32LE(0));
  yield text;
  // Not from the pool, so that it can be handed to another thread.
  const body = Buffer.allocUnsafeSlow(lengths.readUInt32LE(4));
  yield body;
  return { message: JSON.parse(text.toString()), body };
}
