import type { A_Expr, Node } from 'libpg-query';
import { COMPARISONS } from '../lower/comparisons.js';
import type { Place } from '../syntax/place.js';
import type { Term } from '../terms.js';
import { bindRow, bindTerm, bindTerms, parameterIn } from './expressions.js';
import type { Scope } from './scope.js';

const INFIX = ['+', '-', '*', '/', '%', '^', '||', ...Object.keys(COMPARISONS)];

const symbolIn = (name: readonly Node[], { context }: Scope): string =>
  name.map((part) => context.statement.name(part).text).join('.');

/** The comparison before ANY. That before ALL is turned into its opposite, which must hold for none. */
export function comparisonIn(name: readonly Node[], all: boolean, scope: Scope, at: Place): string {
  const symbol = symbolIn(name, scope);
  if (!Object.hasOwn(COMPARISONS, symbol)) throw at.unsupported(`${symbol} with ANY or ALL`);
  return all ? COMPARISONS[symbol].opposite : symbol;
}

function itemsIn(list: Node | undefined, { context }: Scope): Node[] {
  return context.statement.expect(list, 'List').items ?? [];
}

/**
 * The values after ANY or ALL: a parameter that is a list, or `ARRAY[...]`.
 * @param whole Makes the list one constant, as IN takes it.
 */
function choicesIn(node: Node, whole: boolean, scope: Scope, at: Place): Term[] {
  if ('A_ArrayExpr' in node) return bindTerms(node.A_ArrayExpr.elements, scope);
  const values = 'ParamRef' in node && parameterIn(node.ParamRef, scope, at);
  if (Array.isArray(values)) {
    const items = whole && values.length > 0 ? [values] : values;
    return items.map((value) => scope.context.constant(value, at));
  }
  throw at.error('expected a subquery, ARRAY[...] or a parameter that is a list after ANY or ALL');
}

/** A pattern, and the character after ESCAPE if there is one. */
function patternIn(node: Node, scope: Scope): Term[] {
  const call = 'FuncCall' in node ? node.FuncCall : undefined;
  const isEscaped = call && symbolIn(call.funcname ?? [], scope) === 'pg_catalog.like_escape';
  return isEscaped ? bindTerms(call.args, scope) : [bindTerm(node, scope)];
}

export function bindOperator(node: A_Expr, scope: Scope, at: Place): Term {
  const { kind = '', name = [], lexpr, rexpr, ...rest } = node;
  const { context } = scope;
  context.statement.refuseRest(rest, node);
  const [left, right] = [lexpr, rexpr] as Node[];
  const symbol = symbolIn(name, scope);
  const call = (fn: string, args: readonly Term[]): Term => context.call(fn, args, at);
  const unless = (negated: boolean, term: Term): Term => (negated ? call('not', [term]) : term);
  const equalRows = (a: readonly Term[], b: readonly Term[]): Term => {
    if (a.length !== b.length) throw at.error(`cannot compare ${a.length} values with ${b.length}`);
    return call(
      'and',
      a.map((term, k) => call('=', [term, b[k]])),
    );
  };

  switch (kind) {
    case 'AEXPR_OP':
      if (!lexpr && symbol === '+') return bindTerm(right, scope);
      if (!lexpr && symbol === '-') return call('negative', [bindTerm(right, scope)]);
      if (!lexpr || !INFIX.includes(symbol)) throw at.unsupported(`the operator ${symbol}`);
      if ('RowExpr' in left && (symbol === '=' || symbol === '<>'))
        return unless(symbol === '<>', equalRows(bindRow(left, scope), bindRow(right, scope)));
      return call(symbol, bindTerms([left, right], scope));
    case 'AEXPR_OP_ANY':
    case 'AEXPR_OP_ALL': {
      const all = kind === 'AEXPR_OP_ALL';
      const test = comparisonIn(name, all, scope, at);
      const [subject, choices] = [bindTerm(left, scope), choicesIn(right, test === '=', scope, at)];
      if (choices.length === 0) return context.constant(all, at);
      if (test === '=') return unless(all, call('in', [subject, ...choices]));
      return unless(
        all,
        call(
          'or',
          choices.map((choice) => call(test, [subject, choice])),
        ),
      );
    }
    case 'AEXPR_IN': {
      const [row, items] = [bindRow(left, scope), itemsIn(right, scope)];
      const found =
        row.length === 1
          ? call('in', [...row, ...bindTerms(items, scope)])
          : call(
              'or',
              items.map((item) => equalRows(row, bindRow(item, scope))),
            );
      return unless(symbol === '<>', found);
    }
    case 'AEXPR_BETWEEN':
    case 'AEXPR_NOT_BETWEEN': {
      const [subject, low, high] = bindTerms([left, ...itemsIn(right, scope)], scope);
      const within = call('and', [call('>=', [subject, low]), call('<=', [subject, high])]);
      return unless(kind === 'AEXPR_NOT_BETWEEN', within);
    }
    case 'AEXPR_LIKE':
    case 'AEXPR_ILIKE': {
      const args = [bindTerm(left, scope), ...patternIn(right, scope)];
      return unless(symbol.startsWith('!'), call(kind === 'AEXPR_LIKE' ? 'like' : 'ilike', args));
    }
    case 'AEXPR_DISTINCT':
    case 'AEXPR_NOT_DISTINCT':
      return unless(kind === 'AEXPR_DISTINCT', call('is same', bindTerms([left, right], scope)));
    case 'AEXPR_NULLIF':
      return call('nullif', bindTerms([left, right], scope));
    default:
      throw at.unsupported(kind === 'AEXPR_SIMILAR' ? 'SIMILAR TO' : 'BETWEEN SYMMETRIC');
  }
}
