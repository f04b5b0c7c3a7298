// DoPut from the client.
import { once } from 'node:events';
import { abortError } from '../engine/task.js';
import type { Recipe } from '../planner/recipe.js';
import type { Connection } from './connection.js';
import { FlightError } from './errors.js';
import { sendFrame, written } from './outgoing.js';
import type { Data, Descriptor } from './protocol.js';

/**
 * Node ends a stream in good order just before it cancels it, so a server could take a part for the
 * whole. None can, after a message that is not Arrow.
 */
const SPOILER: Data = { header: Buffer.of(0xff), body: Buffer.alloc(0) };

export async function upload(
  connection: Connection,
  descriptor: Descriptor,
  recipe: Recipe,
  signal: AbortSignal | undefined,
): Promise<void> {
  const stop = new AbortController();
  const { stream, done } = connection.open('DoPut', () => {});
  const early = new FlightError('ABORTED', 'DoPut: the server ended the call before the last row');
  done.then(
    () => stop.abort(early),
    (error) => stop.abort(error),
  );
  const onAbort = (): void => stop.abort(abortError(signal as AbortSignal));
  if (signal?.aborted) onAbort();
  signal?.addEventListener('abort', onAbort);

  let lead: Descriptor | undefined = descriptor;
  const send = (data: Data): Promise<void> => {
    const message = { ...data, descriptor: lead };
    lead = undefined;
    return written(stream, message, stop.signal);
  };
  try {
    await sendFrame('writeFlight', recipe, send, { signal: stop.signal });
    stop.signal.throwIfAborted();
    stream.end();
    await once(stop.signal, 'abort');
    if (stop.signal.reason !== early) throw stop.signal.reason;
  } catch (error) {
    const reason = stop.signal.aborted ? stop.signal.reason : error;
    if (stream.writable) stream.write(SPOILER);
    await new Promise(setImmediate);
    throw reason;
  } finally {
    signal?.removeEventListener('abort', onAbort);
  }
}
