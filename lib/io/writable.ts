// Node's writable streams and the web's, behind one face.
import { createWriteStream } from 'node:fs';
import type { Writable as NodeWritable } from 'node:stream';
import { abortError, type Control } from '../engine/task.js';
import { FileError } from '../errors.js';
import { OpenFile } from './open-file.js';

export type Writable = NodeJS.WritableStream | WritableStream<Uint8Array>;

export interface Tap {
  /** Resolves once the stream is ready for more. */
  write(bytes: Uint8Array): Promise<void>;
  /** Whether anything has been written. */
  readonly used: boolean;
  /** Aborts when the caller's signal does, or when the stream fails or is closed. */
  readonly signal: AbortSignal;
}

interface Port {
  write(bytes: Uint8Array): Promise<void>;
  end(): Promise<void>;
  /** Ends it in a way that its reader cannot take for success. */
  destroy(reason: unknown): void;
  detach(): void;
}

const hasMethods = (value: unknown, ...names: string[]): boolean =>
  names.every((name) => typeof (value as Record<string, unknown> | null)?.[name] === 'function');

const isWeb = (value: unknown): value is WritableStream<Uint8Array> =>
  hasMethods(value, 'getWriter');

export function isWritable(value: unknown): value is Writable {
  return isWeb(value) || hasMethods(value, 'write', 'end', 'on');
}

function webPort(stream: WritableStream<Uint8Array>, onFailure: (cause: unknown) => void): Port {
  const writer = stream.getWriter();
  writer.closed.catch(onFailure);
  return {
    write: (bytes) => writer.write(bytes),
    end: () => writer.close(),
    destroy: (reason) => void writer.abort(reason).catch(onFailure),
    detach: () => writer.releaseLock(),
  };
}

async function nodePort(stream: NodeWritable, onFailure: (cause: unknown) => void): Promise<Port> {
  const { finished } = await import('node:stream');
  let detach = (): void => {};
  const done = new Promise<void>((resolve) => {
    detach = finished(stream, { readable: false }, (error) => {
      if (!error) return resolve();
      // The stream may yet emit the same error, and an error that nobody hears ends the process.
      detach = () => {};
      onFailure(error);
    });
  });
  const isShared = stream === process.stdout || stream === process.stderr;
  return {
    write: (bytes) =>
      new Promise((resolve, reject) => {
        stream.write(bytes, (error) => {
          if (!error) return resolve();
          detach = () => {};
          reject(error);
        });
      }),
    async end() {
      if (isShared) return;
      stream.end();
      await done;
    },
    destroy(reason) {
      if (isShared) return;
      detach = () => {};
      stream.destroy(reason as Error);
    },
    detach: () => detach(),
  };
}

/**
 * Has `use` write to a stream, and then ends it. A failure destroys a stream that has been written
 * to, so that a part is never taken for the whole; an unused one is left for the caller to report on.
 */
export async function withTap(
  method: string,
  stream: Writable,
  { end, signal }: { end: boolean } & Pick<Control, 'signal'>,
  use: (tap: Tap) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  const onAbort = (): void => stop.abort(abortError(signal as AbortSignal));
  const onFailure = (cause: unknown): void => {
    const reason = (cause as Error | undefined)?.message ?? cause;
    stop.abort(new FileError(`${method}: cannot write to the stream: ${reason}`, { cause }));
  };
  /** A stream that has stalled never answers, so a stop must not wait for it. */
  const unlessStopped = (step: () => Promise<void>): Promise<void> =>
    new Promise((resolve, reject) => {
      stop.signal.throwIfAborted();
      stop.signal.addEventListener('abort', reject);
      step()
        .then(resolve, onFailure)
        .finally(() => stop.signal.removeEventListener('abort', reject));
    });

  let port: Port | undefined;
  const tap = {
    used: false,
    signal: stop.signal,
    write(bytes: Uint8Array) {
      tap.used = true;
      return unlessStopped(() => (port as Port).write(bytes));
    },
  };
  if (signal?.aborted) onAbort();
  signal?.addEventListener('abort', onAbort);
  try {
    try {
      port = isWeb(stream)
        ? webPort(stream, onFailure)
        : await nodePort(stream as NodeWritable, onFailure);
    } catch (error) {
      onFailure(error);
    }
    await use(tap);
    if (end) await unlessStopped((port as Port).end);
  } catch (error) {
    const reason = stop.signal.aborted ? stop.signal.reason : error;
    if (tap.used) port?.destroy(reason);
    throw reason;
  } finally {
    signal?.removeEventListener('abort', onAbort);
    port?.detach();
  }
}

/** Has `fill` write to a stream, and end it; the file gets those bytes in gzip. */
export async function throughGzip(
  path: string,
  fill: (stream: Writable) => Promise<void>,
): Promise<void> {
  const { createGzip } = await import('node:zlib');
  const { pipeline } = await import('node:stream/promises');
  const gzip = createGzip({ chunkSize: 2 ** 18 });
  const packed = pipeline(gzip, createWriteStream(path, { fd: new OpenFile(path, 'w').fd }));
  const filled = fill(gzip).catch((error) => {
    gzip.destroy(error);
  });
  await Promise.allSettled([packed, filled]);
  await packed;
}
