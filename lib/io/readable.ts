// A stream's bytes, held where a reader can go back and forth in them.
import { promises as fs } from 'node:fs';
import type { Readable as NodeReadable } from 'node:stream';
import { abortError } from '../engine/task.js';
import { FileError, MemoryError, SunbearError, ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { type Content, contentInMemory, contentOfFile } from './content.js';
import { fileError } from './paths.js';
import { ScratchFile } from './scratch-file.js';

export type Readable =
  NodeJS.ReadableStream | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

const NAME = 'the stream';

/** The most that is held in memory. Beyond it, all goes to a file. */
const IN_MEMORY = 2 ** 22;

async function* chunksOf(given: unknown, signal: AbortSignal | undefined): AsyncGenerator<Buffer> {
  const { Readable, addAbortSignal } = await import('node:stream');
  if (typeof (given as AsyncIterable<unknown> | null)?.[Symbol.asyncIterator] !== 'function')
    throw new ValueError(`readStream: expected a readable stream, found ${quote(given)}`);
  try {
    const stream =
      given instanceof ReadableStream
        ? Readable.fromWeb(given)
        : Readable.isReadable(given as NodeReadable) === null
          ? Readable.from(given as AsyncIterable<unknown>)
          : (given as NodeReadable);
    if (stream.readableEnded) throw new Error('it has been read already');
    for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array))
        throw new ValueError(`readStream: expected bytes from the stream, found ${quote(chunk)}`);
      yield Buffer.from(chunk);
    }
  } catch (cause) {
    if (signal?.aborted) throw abortError(signal);
    if (cause instanceof SunbearError) throw cause;
    throw new FileError(`cannot read ${NAME}: ${(cause as Error)?.message ?? cause}`, { cause });
  }
}

/** Reads a stream to its end, and calls `use` on its bytes, which are gone afterwards. */
export async function withContentOf<T>(
  stream: unknown,
  { maxBytes, signal }: { maxBytes: number; signal: AbortSignal | undefined },
  use: (content: Content) => Promise<T>,
): Promise<T> {
  let file: ScratchFile | undefined;
  let size = 0;
  let written = 0;
  const held: Buffer[] = [];
  const spill = async (): Promise<void> => {
    file ??= new ScratchFile(NAME);
    try {
      await fs.appendFile(file.path, Buffer.concat(held.splice(0)));
      written = size;
    } catch (error) {
      throw fileError('write', file, error);
    }
  };
  try {
    for await (const chunk of chunksOf(stream, signal)) {
      size += chunk.length;
      if (size > maxBytes)
        throw new MemoryError(`readStream: the stream has more than maxBytes, ${maxBytes} bytes`);
      held.push(chunk);
      if (size - written > IN_MEMORY) await spill();
    }
    if (!file) return await use(contentInMemory(NAME, Buffer.concat(held)));
    await spill();
    return await use(contentOfFile({ name: NAME, path: file.path }));
  } finally {
    file?.close();
  }
}
