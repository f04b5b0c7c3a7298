// What names mean at one place in a query.
import type { WindowDef } from 'libpg-query';
import { KeyError } from '../../errors.js';
import { quote, suggestion } from '../../values/describe.js';
import type { Query } from '../queries.js';
import { called, type Name } from '../syntax/names.js';
import type { Place } from '../syntax/place.js';
import type { Term } from '../terms.js';
import type { Context } from './context.js';

export interface Named<T> {
  readonly name: string;
  readonly value: T;
}

/** What a FROM clause, or a part of one, brings into scope. */
export interface Names {
  /** In the order of `*`. */
  readonly columns: readonly Named<Term>[];
  readonly tables: readonly Named<readonly Named<Term>[]>[];
}

export interface Scope extends Names {
  readonly context: Context;
  /** That of the query around this one. */
  readonly parent?: Scope;
  /** What FROM can name: each WITH clause from the innermost out, and then the user's frames. */
  readonly catalogs: readonly (readonly Named<() => Query>[])[];
  /** The SELECT list, where a clause may name its results. Columns come first. */
  readonly aliases?: readonly Named<Term>[];
  readonly windows?: readonly Named<WindowDef>[];
}

/** The one thing of that name in the first list that has any. */
export function resolve<T>(
  noun: string,
  name: Name,
  lists: readonly (readonly Named<T>[])[],
  at: Place,
): T {
  for (const list of lists) {
    const found = new Set(called(name, list).map(({ value }) => value));
    if (found.size === 1) return [...found][0];
    if (found.size > 1)
      throw at.error(
        `the ${noun} ${quote(name.text)} is ambiguous: ${found.size} have that name`,
        KeyError,
      );
  }
  const known = lists.flat().map((item) => item.name);
  const textual = name.quoted && noun === 'column' ? ' Text goes in single quotes.' : '';
  const listed =
    known.length > 0 && known.length <= 20 ? ` Found ${known.map(quote).join(', ')}.` : '';
  const advice = suggestion(name.text, known) || textual || listed;
  throw at.error(`no ${noun} ${quote(name.text)}.${advice}`, KeyError);
}

function outwards(scope: Scope | undefined): Scope[] {
  return scope ? [scope, ...outwards(scope.parent)] : [];
}

export function tableNamed(scope: Scope, name: Name, at: Place): readonly Named<Term>[] {
  const lists = outwards(scope).map(({ tables }) => tables);
  return resolve('table', name, lists, at);
}

export function columnNamed(scope: Scope, path: readonly Name[], at: Place): Term {
  if (path.length > 2) throw at.unsupported('a name with a schema');
  const lists =
    path.length === 2
      ? [tableNamed(scope, path[0], at)]
      : outwards(scope).flatMap((it) =>
          it === scope ? [it.columns, it.aliases ?? []] : [it.columns],
        );
  return read(scope, resolve('column', path[path.length - 1], lists, at));
}

/** Notes that a term's columns are needed. */
export function read({ context }: Scope, term: Term): Term {
  for (const column of term.columns) context.used.add(column);
  return term;
}
