// Where a writer's bytes go: a file, a stream or memory. native/io/outlet.h is the other half.
//
// A format is one function, which knows nothing of destinations:
//
//   function* writeLines(frame: Frame, outlet: Outlet): Task<void> {
//     yield* outlet.write(header);
//     const { rows, report } = yield* outlet.drain(frame.rows, outputs, { kind: 'lines' });
//     yield* outlet.write(footer(report, outlet.size));
//   }
//
// It may write and drain any number of times, and it is called again with a new outlet if a guessed
// type fails. `writerMethod` in lib/api/writer.ts makes the public method from it. Otherwise there are
// `writeTo` for a destination, and `bytesOf` and `textOf` for none.
import { constants } from 'node:buffer';
import { writeSync } from 'node:fs';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import type { Rows } from '../algebra/rows.js';
import type { Column } from '../engine/addon.js';
import { release } from '../engine/memory.js';
import type { Json, OutletSpec, Sink } from '../engine/stage.js';
import { type Control, perform, runAsync, type Task } from '../engine/task.js';
import { MemoryError, ValueError } from '../errors.js';
import type { Slots } from '../planner/compile.js';
import { drain, onlyOnce } from '../planner/drain.js';
import { confirmByScanning } from '../planner/guesses.js';
import { Recipe } from '../planner/recipe.js';
import { bytesIn } from './large-bytes.js';
import { OpenFile } from './open-file.js';
import { type Place, placeOf } from './paths.js';
import { replaceFile } from './replace-file.js';
import { isWritable, type Tap, throughGzip, type Writable, withTap } from './writable.js';

export type Destination = string | URL | Writable;

/** @param notes What a data set has to say in each file, if the format has a place for metadata. */
export type Writer = (
  frame: Frame,
  outlet: Outlet,
  notes?: ReadonlyMap<string, string>,
) => Task<void>;

export interface Delivery extends Control {
  /** Whether a stream is ended afterwards. By default it is. */
  readonly end?: boolean;
  /** Whether a file whose name ends in `.gz` is compressed. */
  readonly gzip?: boolean;
}

export abstract class Outlet {
  /** The number of bytes so far, which is the offset of the next. */
  size = 0;

  protected abstract readonly spec: Omit<OutletSpec, 'offset'>;

  /** Takes the bytes that follow the first `size`. */
  protected abstract put(bytes: Buffer): Task<void>;

  /** The same for a column of them, which it does not own. */
  protected *putColumn(column: Column): Task<void> {
    if (column.rows > 0) yield* this.put(bytesIn(column, 0, column.rows));
  }

  /** Appends text as UTF-8, or bytes, which must not change afterwards. */
  *write(data: string | Uint8Array): Task<void> {
    const bytes =
      typeof data === 'string'
        ? Buffer.from(data)
        : Buffer.from(data.buffer, data.byteOffset, data.length);
    yield* this.put(bytes);
    this.size += bytes.length;
  }

  /** Appends what a native sink writes. It finds this outlet in its field `outlet`. */
  *drain(
    rows: Rows,
    outputs: readonly Expr[],
    sink: Sink,
    slots?: Slots,
  ): Task<{ rows: number; report: Json }> {
    const outlet: OutletSpec = { ...this.spec, offset: this.size };
    const outcome = yield* drain(rows, outputs, Object.assign({ outlet }, sink), slots);
    try {
      const { size, sink: report } = outcome.sinkReport as { size: number; sink: Json };
      yield* this.putColumn(outcome.results[0]);
      this.size = size;
      return { rows: outcome.rows, report };
    } finally {
      outcome.results.forEach(release);
    }
  }
}

class MemoryOutlet extends Outlet {
  protected readonly spec = {};
  readonly parts: Buffer[] = [];

  // biome-ignore lint/correctness/useYield: it need not wait, as the other outlets do
  protected *put(bytes: Buffer): Task<void> {
    this.parts.push(bytes);
  }
}

class FileOutlet extends Outlet {
  protected readonly spec: Omit<OutletSpec, 'offset'>;
  readonly #file: OpenFile;

  constructor(file: OpenFile, draft: Place) {
    super();
    this.#file = file;
    this.spec = draft;
  }

  protected *put(bytes: Buffer): Task<void> {
    for (let done = 0; done < bytes.length; ) {
      const range = [bytes, done, bytes.length - done, this.size + done] as const;
      done += yield* perform({
        run: () => writeSync(this.#file.fd, ...range),
        start: () => this.#file.write(...range),
      });
    }
  }
}

/** The most that is copied out of native memory in one turn of the event loop. */
const SLICE = 2 ** 20;

class StreamOutlet extends Outlet {
  protected readonly spec = { stream: true };
  readonly #tap: Tap;
  /** A header waits for the first rows, so that a query that fails early leaves the stream unused. */
  #waiting: Buffer[] = [];
  #waitingBytes = 0;

  constructor(tap: Tap) {
    super();
    this.#tap = tap;
  }

  protected *put(bytes: Buffer): Task<void> {
    this.#waiting.push(bytes);
    this.#waitingBytes += bytes.length;
    if (this.#waitingBytes >= SLICE) yield* awaiting(() => this.flush());
  }

  protected override putColumn(column: Column): Task<void> {
    return awaiting(() => this.send(column));
  }

  async flush(): Promise<void> {
    const bytes = Buffer.concat(this.#waiting.splice(0));
    this.#waitingBytes = 0;
    if (bytes.length > 0) await this.#tap.write(bytes);
  }

  async send(column: Column): Promise<void> {
    await this.flush();
    for (let at = 0; at < column.rows; at += SLICE) {
      if (at > 0) await new Promise(setImmediate);
      await this.#tap.write(bytesIn(column, at, Math.min(SLICE, column.rows - at)));
    }
  }
}

/** An effect for tasks that are always awaited. */
function awaiting(start: () => Promise<void>): Task<void> {
  return perform({
    run() {
      throw new TypeError('a stream cannot be written to while blocking');
    },
    start,
  });
}

/** What a writer writes, in memory. */
export function* bytesOf(frame: Frame, writer: Writer): Task<Buffer> {
  const outlet = new MemoryOutlet();
  yield* writer(frame, outlet);
  return outlet.parts.length === 1 ? outlet.parts[0] : Buffer.concat(outlet.parts);
}

export function* textOf(method: string, frame: Frame, writer: Writer): Task<string> {
  const bytes = yield* bytesOf(frame, writer);
  if (bytes.length <= constants.MAX_STRING_LENGTH) return bytes.toString();
  const size = Math.round(bytes.length / 2 ** 20);
  throw new MemoryError(
    `${method}: ${size} MB is too much text for a string. Pass a path to write to.`,
  );
}

/** Fills a file that exists, in place. `draft.name` is what errors call it. */
export async function fillFile(
  recipe: Recipe,
  draft: Place,
  writer: Writer,
  control: Control,
): Promise<void> {
  const file = new OpenFile(draft.path, 'r+');
  try {
    const task = Recipe.look([recipe], function* (frame) {
      const outlet = new FileOutlet(file, draft);
      yield* writer(frame, outlet);
      return outlet.size;
    });
    // An earlier attempt, on a type that did not hold, may have been longer.
    await file.truncate(await runAsync(task, control));
  } finally {
    await file.close();
  }
}

async function pour(recipe: Recipe, tap: Tap, writer: Writer, control: Control): Promise<void> {
  let outlet: StreamOutlet;
  const task = Recipe.look([recipe], function* (frame) {
    yield* confirmByScanning(frame);
    outlet = new StreamOutlet(tap);
    yield* onlyOnce(writer(frame, outlet), () => tap.used);
    yield* awaiting(() => outlet.flush());
  });
  await runAsync(
    task,
    {
      ...control,
      signal: tap.signal,
    },
    ({ results }) => outlet.send(results[0]).finally(() => results.forEach(release)),
  );
}

/** Names for which pandas compresses text, and we do not. */
const OTHER_PACKING = /\.(zip|bz2|xz|zst|tar|tar\.gz)$/i;

/** Writes a frame to a `Destination`, on other threads. A file is replaced at one stroke. */
export async function writeTo(
  method: string,
  recipe: Recipe,
  destination: unknown,
  writer: Writer,
  { end = true, gzip, ...control }: Delivery,
): Promise<void> {
  const toStream = (stream: Writable, ends: boolean): Promise<void> =>
    withTap(method, stream, { end: ends, signal: control.signal }, (tap) =>
      pour(recipe, tap, writer, control),
    );
  if (isWritable(destination)) return toStream(destination, end);
  const place = placeOf(method, destination, 'a path, a file URL or a writable stream');
  const [packing] = (gzip && OTHER_PACKING.exec(place.path)) || [];
  if (packing) {
    throw new ValueError(
      `${method}: ${place.name} would not be a ${packing} file. To compress it, end its name in .gz`,
    );
  }
  return replaceFile(place, (path) =>
    gzip && place.path.endsWith('.gz')
      ? throughGzip(path, (stream) => toStream(stream, true))
      : fillFile(recipe, { path, name: place.name }, writer, control),
  );
}
