// The names that `selectDtypes` takes: those of types, and of families of them.
import { type DType, isInteger, isNumber, sameType } from './dtype.js';
import { typeNamed } from './spelling.js';

export type TypeTest = (type: DType) => boolean;

const ofKind =
  (kind: DType['kind']): TypeTest =>
  (type) =>
    type.kind === kind;
const named =
  (...names: string[]): TypeTest =>
  (type) =>
    names.includes(type.name);
const zoned =
  (wanted: boolean): TypeTest =>
  (type) =>
    type.kind === 'datetime' && (type.tz !== null) === wanted;

const FAMILIES = new Map<unknown, TypeTest>(
  Object.entries({
    // To NumPy a duration is a number.
    number: (type) => isNumber(type) || type.kind === 'decimal' || type.kind === 'timedelta',
    integer: isInteger,
    signedinteger: ofKind('int'),
    unsignedinteger: ofKind('uint'),
    floating: ofKind('float'),
    int: named('int32', 'int64'),
    float: ofKind('float'),
    decimal: ofKind('decimal'),
    // pandas 3 still finds text here, where it used to be.
    object: named('object', 'str'),
    category: ofKind('category'),
    datetime: zoned(false),
    datetime64: zoned(false),
    datetimetz: zoned(true),
    period: ofKind('period'),
    timedelta: ofKind('timedelta'),
    timedelta64: ofKind('timedelta'),
  } satisfies Record<string, TypeTest>),
);

export function selectorNamed(name: unknown): TypeTest {
  const family = FAMILIES.get(name);
  if (family) return family;
  const wanted = typeNamed(name);
  return (type) => sameType(type, wanted);
}
