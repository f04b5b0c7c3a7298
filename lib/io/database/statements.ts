// The text of statements. Only quoted names and checked types go into it; values are always bound.
import { KeyError, ValueError } from '../../errors.js';
import { quote, suggestion } from '../../values/describe.js';
import type { Load, TableName } from './database.js';

/** What stands for a transaction of ours inside one of the user's. */
export const SAVEPOINT = {
  begin: 'SAVEPOINT sunbear',
  commit: 'RELEASE sunbear',
  undo: 'ROLLBACK TO sunbear; RELEASE sunbear',
};

/** Neither a driver nor a database would keep NUL or half a surrogate pair. */
function identifier(name: string): string {
  if (/[\0\p{Cs}]/u.test(name))
    throw new ValueError(`the name ${quote(name)} has a character that SQL cannot hold`);
  return `"${name.replaceAll('"', '""')}"`;
}

export function qualified({ name, schema }: TableName): string {
  return schema === undefined ? identifier(name) : `${identifier(schema)}.${identifier(name)}`;
}

export function selection(table: TableName, columns: readonly string[] | undefined): string {
  // Some builds of SQLite take a bare quoted name that they do not know for text.
  const list = columns?.map((name) => `t.${identifier(name)}`) ?? '*';
  return `SELECT ${list} FROM ${qualified(table)} AS t`;
}

export function insertInto({ table, columns }: Pick<Load, 'table' | 'columns'>): string {
  return `INSERT INTO ${qualified(table)} (${columns.map(({ name }) => identifier(name))})`;
}

export function keepsColumns({ ifExists }: Load): boolean {
  return ifExists === 'append' || ifExists === 'delete_rows';
}

/** The statements that get a table ready for its new rows. */
export function preparation({ table, columns, ifExists }: Load, exists: boolean): string[] {
  const definitions = columns.map(({ name, type }) => `${identifier(name)} ${type}`);
  const create = `CREATE TABLE ${qualified(table)} (${definitions.join(', ')})`;
  if (!exists) return [create];
  if (ifExists === 'fail') {
    throw new ValueError(
      `toSql: the table ${quote(table.name)} exists. Pass { ifExists: 'append' } or 'replace'`,
    );
  }
  return {
    replace: [`DROP TABLE ${qualified(table)}`, create],
    delete_rows: [`DELETE FROM ${qualified(table)}`],
    append: [],
  }[ifExists];
}

/** The column of the table that each of the frame's goes into. `fold` makes equal names the same. */
export function targetsOf<Column extends { readonly name: string }>(
  { table, columns }: Load,
  existing: readonly Column[],
  fold = (name: string): string => name,
): Column[] {
  const byName = new Map(existing.map((column) => [fold(column.name), column]));
  return columns.map(({ name }) => {
    const target = byName.get(fold(name));
    if (target) return target;
    const names = existing.map((column) => column.name);
    const hint =
      name === 'index'
        ? ' Pass { index: false } to leave out the row labels.'
        : suggestion(name, names) || ` Its columns are ${quote(names)}.`;
    throw new KeyError(
      `toSql: the table ${quote(table.name)} has no column ${quote(name)}.${hint}`,
    );
  });
}
