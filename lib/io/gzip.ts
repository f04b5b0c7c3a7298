// gzip, undone: its start by Node's zlib, and the whole by native code, in memory or into a file.
import { constants as limits } from 'node:buffer';
import { createRequire } from 'node:module';
import { addon, type Column, type Handle } from '../engine/addon.js';
import type { GunzipSink } from '../engine/files.js';
import { stageEffect } from '../engine/local.js';
import { release } from '../engine/memory.js';
import { settings } from '../engine/settings.js';
import { perform, type Task } from '../engine/task.js';
import { MemoryError, ParserError } from '../errors.js';
import type { Content, Head, Held } from './content.js';
import { Input } from './input.js';
import { fromNative } from './large-bytes.js';
import { ScratchFile } from './scratch-file.js';

/** Loaded on first use. */
const zlib = (): typeof import('node:zlib') => createRequire(import.meta.url)('node:zlib');

const USUAL_RATIO = 5;

/** Deflate can pack a thousand to one, but tables come nowhere near that. */
const MOST = { spare: 2 ** 28, ratio: 200 };

/** So little is not worth a file. */
const LEAST_ROOM = 2 ** 16;

function unreadable({ name }: Content, problem: string): ParserError {
  if (problem !== 'excessive')
    return new ParserError(`${name} starts as gzip does, but cannot be unpacked: ${problem}.`);
  return new ParserError(
    `${name} unpacks to over 256 MB and ${MOST.ratio} times its size. If it is sound, unpack it first.`,
  );
}

/** Unpacks little more than it needs to. */
function headOf(packed: Content, count: number): Head {
  const { constants, gunzipSync } = zlib();
  for (let taken = Math.ceil(count / 16); ; taken *= 4) {
    const start = packed.head(taken);
    const whole = start.whole && taken >= start.bytes.length;
    let bytes: Buffer;
    try {
      bytes = gunzipSync(start.bytes.subarray(0, taken), {
        finishFlush: whole ? constants.Z_FINISH : constants.Z_SYNC_FLUSH,
        chunkSize: 2 ** 16,
        maxOutputLength: Math.min(MOST.spare + MOST.ratio * taken, limits.MAX_LENGTH),
      });
    } catch (error) {
      throw unreadable(
        packed,
        error instanceof RangeError ? 'excessive' : (error as Error).message,
      );
    }
    // A copy, so that a sample does not hold on to the rest.
    if (bytes.length > count) return { bytes: Buffer.from(bytes.subarray(0, count)), whole: false };
    if (whole) return { bytes, whole };
  }
}

/** The size of the whole, and its bytes unless they went to a file. Nothing, if it needs more room. */
function* inflated(
  packed: Input,
  room: number,
  file?: ScratchFile,
): Task<{ size: number; column: Column } | undefined> {
  const { content } = packed;
  const inputs: Handle[] = [];
  const bytes = yield* packed.locate((input) => inputs.push(input) - 1);
  const outlet = { path: file?.path, name: file?.name, offset: 0 };
  const sink: GunzipSink = { kind: 'gunzip', name: content.name, ...bytes, ...MOST, room, outlet };
  const source = { kind: 'memory' as const, columns: [], first: 0, rows: 0, morselRows: 1 };
  const outcome = yield* perform(stageEffect({ source, program: [], outputs: [], sink }, inputs));
  const { size, sink: ending } = outcome.sinkReport as { size: number; sink: string };
  const [column] = outcome.results;
  if (file || ending !== 'whole') release(column);
  content.verify();
  if (ending === 'whole') return { size, column };
  if (ending !== 'cramped') throw unreadable(content, ending);
}

/** In memory while all that sunbear holds is within half of `memoryLimit`. */
function* unpack(packed: Input): Task<Held> {
  const room = Math.max(Math.floor(settings.memoryLimit / 2) - addon.liveBytes(), LEAST_ROOM);
  const mayFit = USUAL_RATIO * packed.content.size <= room;
  const held = mayFit && (yield* inflated(packed, Math.min(room, Number.MAX_SAFE_INTEGER)));
  if (held) return held.column;
  const file = new ScratchFile(packed.content.name);
  try {
    return { file, size: (yield* inflated(packed, Number.MAX_SAFE_INTEGER, file))?.size as number };
  } catch (error) {
    file.close();
    throw error;
  }
}

function* unpackedBytes(packed: Input): Task<Buffer> {
  const held = yield* inflated(packed, Math.min(limits.MAX_LENGTH, 2 ** 32));
  if (!held) throw new MemoryError(`${packed.content.name} unpacks to over 4 GB. Unpack it first.`);
  try {
    return yield* fromNative(held.column);
  } finally {
    release(held.column);
  }
}

/** The same content, with gzip undone if it has any. */
export function gunzipped(packed: Content): Content {
  const [first, second] = packed.head(2).bytes;
  if (first !== 0x1f || second !== 0x8b) return packed;
  const input = new Input(packed);
  return {
    name: packed.name,
    size: USUAL_RATIO * packed.size,
    head: (count) => headOf(packed, count),
    unpack: () => unpack(input),
    read: () => unpackedBytes(input),
    verify: () => packed.verify(),
  };
}
