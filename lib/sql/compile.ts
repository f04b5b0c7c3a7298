// SQL, as a second front end to the algebra: text is parsed (syntax/), its names are resolved (bind/),
// and the result is turned into the operators that methods use (lower/).
import { type Frame, newFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { isList, isMissing } from '../values/value.js';
import { Context } from './bind/context.js';
import { bindQuery } from './bind/query.js';
import { Planning } from './lower/planning.js';
import { levelsOf, lowerQuery } from './lower/query.js';
import type { Table } from './queries.js';
import { Statement } from './syntax/statement.js';

/** A copy that no later change reaches. */
function parameterOf(value: unknown, place: number, inList = false): unknown {
  if (isMissing(value)) return null;
  if (value instanceof Timestamp) return new Timestamp(value);
  // A plain Date is an instant, and no reading of some column's clocks.
  if (value instanceof Date) return new Timestamp(value).tzLocalize('UTC');
  if (
    ['number', 'bigint', 'string', 'boolean'].includes(typeof value) ||
    value instanceof Timedelta
  )
    return value;
  if (isList(value) && !inList)
    return Array.from(value as unknown[], (item) => parameterOf(item, place, true));
  throw new ValueError(
    `sql: expected a number, text, a boolean, a time, a duration or a list of those for $${place}, found ${quote(value)}`,
  );
}

function tableOf(frame: Frame, statement: Statement): Table {
  const labels = [...levelsOf(frame).map((k) => frame.indexNames[k]), ...frame.labels.values];
  return { kind: 'table', frame, names: labels.map(String), outer: new Set(), at: statement.start };
}

export function sqlRecipe(
  text: string,
  tables: ReadonlyMap<string, Recipe>,
  values: readonly unknown[],
): Recipe {
  const statement = new Statement(text);
  const parameters = Array.from(values, (value, k) => parameterOf(value, k + 1));
  const now = Timestamp.now('UTC');
  // A frame that the query does not name is not waited for.
  const words = statement.words();
  const named = [...tables.keys()].filter((name) => words.has(name.toLowerCase()));

  return Recipe.fromList(
    named.map((name) => tables.get(name) as Recipe),
    (frames) => {
      const context = new Context(statement, parameters, now);
      const catalog = [...tables.keys()].map((name) => ({
        name,
        value: () => tableOf(frames[named.indexOf(name)], statement),
      }));
      const query = bindQuery(statement.root, {
        context,
        catalogs: [catalog],
        columns: [],
        tables: [],
      });
      if (context.parametersRead < parameters.length)
        throw new ValueError(
          `sql: found a value for $${parameters.length}, which the query does not use`,
        );
      const { rows, column } = lowerQuery(query, new Planning(context));
      return newFrame(
        rows,
        query.names.map((_, k) => column(k)),
        Labels.of(query.names),
      );
    },
  );
}
