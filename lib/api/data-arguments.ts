// The frames and lists that functions, as opposed to methods, are given.
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { isList, type TypedArray } from '../values/value.js';
import { DataFrame } from './dataframe.js';
import { Series } from './series.js';

/** A Series, or a list of numbers. */
export type VectorLike = Series | readonly (number | bigint | null)[] | TypedArray;

/** A DataFrame, or a list of rows. */
export type MatrixLike = DataFrame<unknown> | readonly Exclude<VectorLike, Series>[];

export function seriesArgument(method: string, name: string, given: unknown): Series {
  if (given instanceof Series) return given;
  if (isList(given)) return new Series(given);
  throw new ValueError(
    `${method}: expected ${name} to be a Series or a list, found ${quote(given)}`,
  );
}

export function frameArgument(method: string, name: string, given: unknown): DataFrame {
  if (given instanceof DataFrame) return given;
  if (Array.isArray(given) && given.every((row) => typeof row === 'object'))
    return new DataFrame(given);
  throw new ValueError(`${method}: expected ${name} to be a DataFrame, found ${quote(given)}`);
}

/** The first argument of a function that is also a method. */
export function frameIn<Row>(method: string, data: DataFrame<Row>): DataFrame<Row> {
  if (data instanceof DataFrame) return data;
  throw new ValueError(`${method}: expected a DataFrame, found ${quote(data)}`);
}
