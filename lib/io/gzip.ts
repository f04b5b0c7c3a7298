import { createRequire } from 'node:module';
import { perform } from '../engine/task.js';
import { ParserError } from '../errors.js';
import type { Content } from './content.js';
import { joined } from './large-bytes.js';

/** Loaded on first use. */
const zlib = (): typeof import('node:zlib') => createRequire(import.meta.url)('node:zlib');

const USUAL_RATIO = 5;

/** The same content, with gzip undone if it has any. */
export function gunzipped(packed: Content): Content {
  const [first, second] = packed.head(2).bytes;
  if (first !== 0x1f || second !== 0x8b) return packed;

  const { constants, createGunzip, gunzipSync } = zlib();
  const unreadable = (cause: unknown): ParserError =>
    new ParserError(
      `${packed.name} starts as gzip does, but cannot be unpacked: ${(cause as Error).message}. ` +
        'If it is whole, unpack it first.',
      { cause },
    );
  const unpack = (bytes: Buffer, whole: boolean): Buffer => {
    try {
      const finishFlush = whole ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
      return gunzipSync(bytes, { finishFlush, chunkSize: 2 ** 18 });
    } catch (error) {
      throw unreadable(error);
    }
  };

  return {
    name: packed.name,
    size: USUAL_RATIO * packed.size,
    head(count) {
      const { bytes, whole } = packed.head(count);
      const some = unpack(bytes.subarray(0, count), whole && count >= bytes.length);
      return {
        bytes: some.subarray(0, count),
        whole: whole && count >= Math.max(bytes.length, some.length),
      };
    },
    *read() {
      const bytes = yield* packed.read();
      const pieces = yield* perform<Buffer[]>({
        run: () => [unpack(bytes, true)],
        start: (signal) =>
          createGunzip({ chunkSize: 2 ** 20 })
            .end(bytes)
            .toArray({ signal })
            .catch((error) => Promise.reject(unreadable(error))),
      });
      return pieces.length === 1 ? pieces[0] : yield* joined(pieces);
    },
    verify: () => packed.verify(),
  };
}
