import { ValueError } from '../errors.js';
import { sqlRecipe } from '../sql/compile.js';
import { quote } from '../values/describe.js';
import type { Timedelta } from '../values/timedelta.js';
import { isPlainObject, type TypedArray } from '../values/value.js';
import { DataFrame } from './dataframe.js';
import { wrap } from './labelled.js';
import type { AnyRow } from './typing.js';

type SqlValue = number | bigint | string | boolean | Date | Timedelta | null | undefined;

/** A list is for `x = ANY($1)`. */
export type SqlParameter = SqlValue | readonly SqlValue[] | TypedArray;

/**
 * A SELECT over some frames, as a lazy frame. The syntax is PostgreSQL's. `$1`, `$2`... stand for
 * `parameters`, which are values and are never read as SQL.
 * @example sb.sql('select sum(n) as total from t where n > $1', { t: new sb.DataFrame({ n: [1, 2, 3] }) }, [1]).toRecords() // [{ total: 5 }]
 */
export function sql<Row = AnyRow>(
  query: string,
  tables: Readonly<Record<string, DataFrame>> = {},
  parameters: readonly SqlParameter[] = [],
): DataFrame<Row> {
  const refuse = (expected: string, found: unknown): Error =>
    new ValueError(`sql: expected ${expected}, found ${quote(found)}`);
  if (typeof query !== 'string') throw refuse('the text of a query', query);
  if (!isPlainObject(tables)) throw refuse('frames by their names, as in { trips }', tables);
  if (!Array.isArray(parameters)) throw refuse('a list of parameters', parameters);
  const recipes = Object.entries(tables).map(([name, table]) => {
    if (table instanceof DataFrame) return [name, table.recipe] as const;
    throw refuse(`a DataFrame for the table ${quote(name)}`, table);
  });
  return wrap<DataFrame<Row>>(DataFrame, sqlRecipe(query, new Map(recipes), parameters));
}
