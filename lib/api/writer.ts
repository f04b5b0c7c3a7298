// What `toCsv`, `toParquet` and the other writers have in common: their destinations.
import { bytesOf, textOf, type Writer, writeTo } from '../io/outlet.js';
import { isPlainObject } from '../values/value.js';
import { CONTROL, type CollectOptions } from './execution.js';
import type { NDFrame } from './labelled.js';
import { aFlag, type Check, parseOptions } from './options.js';

export type { Destination } from '../io/outlet.js';

/** The options of a writer that is given a destination. */
export interface DeliveryOptions extends CollectOptions {
  /** Whether a stream is ended afterwards, as it is by default. */
  end?: boolean;
}

export const DELIVERY = { ...CONTROL, end: aFlag(true) };

type Checks = Record<string, Check<unknown>>;
type Options<C extends Checks> = ReturnType<typeof parseOptions<C>>;

export interface Format<C extends Checks> {
  readonly method: string;
  readonly options: C;
  /** What a call with no destination returns. Text goes in gzip to a name that ends in `.gz`. */
  readonly gives: 'text' | 'bytes';
  /** The object to write, and how. */
  prepare(object: NDFrame, options: Options<C>): readonly [NDFrame, Writer];
}

/** A method that takes `(destination, options)` and gives a promise, or `(options)` and blocks. */
export function writerMethod<C extends Checks>(format: Format<C>) {
  const { method, gives } = format;

  async function deliver(object: NDFrame, destination: unknown, given: unknown): Promise<void> {
    const options = parseOptions(method, given, { ...format.options, ...DELIVERY });
    const { end, signal, onProgress } = options as Options<typeof DELIVERY>;
    const [{ recipe }, writer] = format.prepare(object, options as Options<C>);
    const delivery = { end, signal, onProgress, gzip: gives === 'text' };
    await writeTo(method, recipe, destination, writer, delivery);
  }

  return function (this: NDFrame, first?: unknown, given?: unknown) {
    const isFirst = isPlainObject(first) && given === undefined;
    if (!isFirst && first !== undefined && first !== null) return deliver(this, first, given);
    const options = parseOptions(method, isFirst ? first : given, format.options);
    const [object, writer] = format.prepare(this, options);
    return gives === 'text'
      ? object.look((frame) => textOf(method, frame, writer))
      : object.look((frame) => bytesOf(frame, writer));
  };
}
