import type { Data, DataType, Decimal, Union } from 'apache-arrow';
import { ValueError } from '../../errors.js';
import { arrow, typeName } from './library.js';

const DEEPEST = 64;
/** The digits of a 256-bit decimal. */
const LARGEST_SCALE = 76;
const VIEW = { bytes: 16, inline: 12 };

export function malformed(expected: string): ValueError {
  return new ValueError(`malformed Arrow data: expected ${expected}`);
}

function check(holds: boolean, expected: string): void {
  if (!holds) throw malformed(expected);
}

export function checkNesting(type: DataType, depth = 0): void {
  check(depth <= DEEPEST, `types that nest at most ${DEEPEST} deep`);
  for (const child of type.children ?? []) checkNesting(child.type, depth + 1);
  if ('dictionary' in type) checkNesting(type.dictionary as DataType, depth + 1);
}

function values({ values, length, stride }: Data): void {
  check(values.length >= length * stride, 'a buffer that holds every cell');
}

function offsets({ valueOffsets, length }: Data, end: number): void {
  for (let i = 0; i < length; i++)
    check(valueOffsets[i] <= valueOffsets[i + 1], 'offsets that ascend');
  check(valueOffsets[0] >= 0 && valueOffsets[length] <= end, 'offsets within the items');
}

function members({ type, children, length, stride }: Data): void {
  const isWhole = (_: unknown, j: number): boolean => children[j]?.length >= length * stride;
  check(type.children.every(isWhole), 'members that hold every cell');
}

function views(data: Data): void {
  values(data);
  const bytes = Buffer.from(data.values.buffer, data.values.byteOffset, data.values.byteLength);
  for (let i = 0, at = 0; i < data.length; i++, at += VIEW.bytes) {
    if (!data.getValid(i)) continue;
    const size = bytes.readInt32LE(at);
    const [buffer, start] =
      size <= VIEW.inline
        ? [bytes, at + 4]
        : [data.variadicBuffers[bytes.readInt32LE(at + 8)], bytes.readInt32LE(at + 12)];
    check(size >= 0 && start >= 0 && start + size <= buffer?.length, 'views within their buffers');
  }
}

const bytes = (data: Data): void => offsets(data, data.values.length);
const lists = (data: Data): void => offsets(data, data.children[0].length);

const CHECKS: Readonly<Record<string, (data: Data<never>) => void>> = {
  Float: values,
  FixedSizeBinary: values,
  Binary: bytes,
  LargeBinary: bytes,
  BinaryView: views,
  Utf8View: values,
  Time: values,
  List: lists,
  LargeList: lists,
  Struct: members,
  FixedSizeList: members,

  Map(data: Data) {
    lists(data);
    members(data.children[0]);
  },

  Decimal(data: Data<Decimal>) {
    values(data);
    check(Math.abs(data.type.scale) <= LARGEST_SCALE, `a scale of at most ${LARGEST_SCALE}`);
  },

  Union({ type, typeIds, valueOffsets, children, length }: Data<Union>) {
    const dense = type.mode === arrow().UnionMode.Dense;
    for (let i = 0; i < length; i++) {
      const at = dense ? valueOffsets[i] : i;
      const member = children[type.typeIdToChildIndex[typeIds[i]]];
      check(at >= 0 && at < member?.length, 'a member for each cell of a union');
    }
  },
};

/** For an array that is not copied as it is. Those inside it are checked when they are read. */
export function checkLayout(data: Data): void {
  if (data.length === 0) return;
  const name = typeName(data.type);
  if (name !== 'Null' && name !== 'Union' && data.nullCount > 0)
    check(8 * data.nullBitmap?.length >= data.offset + data.length, 'a bit for every cell');
  CHECKS[name]?.(data as Data<never>);
}
