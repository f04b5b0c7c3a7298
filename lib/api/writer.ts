// What `toCsv`, `toParquet` and the other writers have in common: their destinations.
import { ValueError } from '../errors.js';
import { EXISTING_DATA, writePartitioned } from '../io/dataset/write-hive.js';
import { bytesOf, textOf, type Writer, writeTo } from '../io/outlet.js';
import { placeOf } from '../io/paths.js';
import { isPlainObject } from '../values/value.js';
import { CONTROL, type CollectOptions } from './execution.js';
import type { NDFrame } from './labelled.js';
import { aFlag, aList, type Check, oneOf, parseOptions } from './options.js';
import type { Key, OneOrMore } from './typing.js';

export type { Destination } from '../io/outlet.js';

/** The options of a writer that is given a destination. */
export interface DeliveryOptions extends CollectOptions {
  /** Whether a stream is ended afterwards, as it is by default. */
  end?: boolean;
}

export const DELIVERY = { ...CONTROL, end: aFlag(true) };

/** The options of a writer that can fill a folder. */
export interface PartitionOptions<Row> {
  /** Makes the destination a folder, with a `key=value` folder below it for each of these columns. */
  partitionCols?: OneOrMore<Key<Row>>;
  /**
   * If the folder has files already. By default they stay, as in pandas. `'delete_matching'` replaces
   * those of the partitions that are written.
   */
  existingDataBehavior?: (typeof EXISTING_DATA)[number];
}

const PARTITIONS = { partitionCols: aList(), existingDataBehavior: oneOf(EXISTING_DATA) };

type Checks = Record<string, Check<unknown>>;
type Options<C extends Checks> = ReturnType<typeof parseOptions<C>>;

export interface Format<C extends Checks> {
  readonly method: string;
  readonly options: C;
  /** What a call with no destination returns. Text goes in gzip to a name that ends in `.gz`. */
  readonly gives: 'text' | 'bytes';
  /** For a format that takes `partitionCols`: how its files are named, and if they have the default index. */
  partitioned?(options: Options<C>): { extension: string; keepsRange: boolean };
  /** The object to write, and how. */
  prepare(object: NDFrame, options: Options<C>): readonly [NDFrame, Writer];
}

/** A method that takes `(destination, options)` and gives a promise, or `(options)` and blocks. */
export function writerMethod<C extends Checks>(format: Format<C>) {
  const { method, gives } = format;

  async function deliver(object: NDFrame, destination: unknown, given: unknown): Promise<void> {
    const checks = { ...format.options, ...DELIVERY, ...(format.partitioned && PARTITIONS) };
    const options = parseOptions(method, given, checks);
    const {
      end,
      engine,
      signal,
      onProgress,
      progress,
      partitionCols: keys,
      existingDataBehavior: existing,
    } = options as Options<typeof DELIVERY & typeof PARTITIONS>;
    const control = { engine, signal, onProgress, progress };
    const [{ recipe }, writer] = format.prepare(object, options as Options<C>);
    if (keys?.length && format.partitioned) {
      const root = placeOf(
        method,
        destination,
        'the path or file URL of a folder, for partitionCols',
      );
      const layout = { method, keys, existing, ...format.partitioned(options as Options<C>) };
      return writePartitioned(recipe, root, writer, layout, control);
    }
    if (existing) throw new ValueError(`${method}: existingDataBehavior needs partitionCols`);
    const delivery = { end, ...control, gzip: gives === 'text' };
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
