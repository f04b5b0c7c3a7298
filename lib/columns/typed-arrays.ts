import type { Storage } from '../engine/stage.js';

export type NumberStorage = Exclude<Storage, 'bool' | 'str'>;

export const TYPED_ARRAY = {
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
} as const satisfies Record<NumberStorage, unknown>;

/** The same bytes, as numbers. */
export function viewAs<S extends NumberStorage>(
  storage: S,
  { buffer, byteOffset, byteLength }: ArrayBufferView,
): InstanceType<(typeof TYPED_ARRAY)[S]> {
  const View = TYPED_ARRAY[storage] as Int32ArrayConstructor;
  const view = new View(buffer as ArrayBuffer, byteOffset, byteLength / View.BYTES_PER_ELEMENT);
  return view as InstanceType<(typeof TYPED_ARRAY)[S]>;
}
