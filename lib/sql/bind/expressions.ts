import type { Node } from 'libpg-query';
import { ValueError } from '../../errors.js';
import type { Place } from '../syntax/place.js';
import type { Contents, Kind } from '../syntax/statement.js';
import { HAS, type Term } from '../terms.js';
import { bindCall } from './calls.js';
import { dateOf, numberIn } from './constants.js';
import { bindOperator, comparisonIn } from './operators.js';
import { bindQuery } from './query.js';
import { columnNamed, type Scope } from './scope.js';
import { typeIn } from './types.js';

type Reader<K extends Kind> = (node: Contents<K>, scope: Scope, at: Place) => Term;

/** For a reader to hand over the fields that it did not take. */
const refuseRest = ({ context }: Scope, rest: object, node: object): void =>
  context.statement.refuseRest(rest, node);

export function bindTerms(nodes: readonly Node[] | undefined, scope: Scope): Term[] {
  return nodes?.map((node) => bindTerm(node, scope)) ?? [];
}

/** The values of `(a, b)`, or else the one. */
export function bindRow(node: Node, scope: Scope): Term[] {
  if (!('RowExpr' in node)) return [bindTerm(node, scope)];
  const { args, ...rest } = node.RowExpr;
  refuseRest(scope, rest, node);
  return bindTerms(args, scope);
}

export function parameterIn(
  { number = 0 }: Contents<'ParamRef'>,
  scope: Scope,
  at: Place,
): unknown {
  const { context } = scope;
  const { length } = context.parameters;
  if (number < 1 || number > length)
    throw at.error(
      `no value for $${number}: found ${length} in the list of parameters`,
      ValueError,
    );
  context.parametersRead = Math.max(context.parametersRead, number);
  return context.parameters[number - 1];
}

const subquery: Reader<'SubLink'> = (node, scope, at) => {
  const { subLinkType, testexpr, operName, subselect, ...rest } = node;
  refuseRest(scope, rest, node);
  const { context } = scope;
  const args = testexpr ? bindRow(testexpr, scope) : [];
  const query = bindQuery(subselect, { ...scope, parent: scope });
  const tested = (test: string): Term => context.term({ kind: 'subquery', test, query }, args, at);
  if (subLinkType === 'EXISTS_SUBLINK') return tested('exists');
  if (subLinkType === 'ARRAY_SUBLINK') throw at.unsupported('ARRAY');
  const wanted = Math.max(1, args.length);
  if (query.names.length !== wanted)
    throw at.error(
      `expected a subquery of ${wanted} column${wanted > 1 ? 's' : ''}, found ${query.names.length}`,
    );
  if (subLinkType === 'EXPR_SUBLINK') return tested('scalar');
  const all = subLinkType === 'ALL_SUBLINK';
  const test = operName ? comparisonIn(operName, all, scope, at) : '=';
  if (wanted > 1 && test !== '=') throw at.unsupported('ANY or ALL on a row of values');
  return all ? context.call('not', [tested(test)], at) : tested(test);
};

/** Its arguments are each condition and its result, and then the ELSE. */
const caseOf: Reader<'CaseExpr'> = (node, scope, at) => {
  const { arg, args = [], defresult, ...rest } = node;
  refuseRest(scope, rest, node);
  const { context } = scope;
  const subject = arg && bindTerm(arg, scope);
  const branches = args.flatMap((branch) => {
    const { expr, result, ...others } = context.statement.expect(branch, 'CaseWhen');
    refuseRest(scope, others, branch);
    const when = bindTerm(expr, scope);
    return [subject ? context.call('=', [subject, when], at) : when, bindTerm(result, scope)];
  });
  const otherwise = defresult ? bindTerm(defresult, scope) : context.constant(null, at);
  return context.call('case', [...branches, otherwise], at);
};

const cast: Reader<'TypeCast'> = (node, scope, at) => {
  const { arg, typeName = {}, ...rest } = node;
  refuseRest(scope, rest, node);
  const { context } = scope;
  const { to, unit } = typeIn(context.statement, typeName);
  const operand = bindTerm(arg, scope);
  if (!unit) return context.term({ kind: 'cast', to }, [operand], at);
  if (operand.kind !== 'constant') throw at.unsupported(`a cast to INTERVAL ${unit.toUpperCase()}`);
  return context.term({ kind: 'cast', to }, [context.constant(`${operand.value} ${unit}`, at)], at);
};

function negatedIf(negated: boolean, term: Term, { context }: Scope): Term {
  return negated ? context.call('not', [term], term.at) : term;
}

const READERS: { readonly [K in Kind]?: Reader<K> } = {
  A_Const(node, scope, at) {
    const { ival, fval, sval, boolval, isnull, ...rest } = node;
    refuseRest(scope, rest, node);
    const number = ival ? String(ival.ival ?? 0) : fval?.fval;
    if (number !== undefined) return scope.context.term(numberIn(number), [], at);
    return scope.context.constant(
      isnull ? null : sval ? (sval.sval ?? '') : boolval?.boolval === true,
      at,
    );
  },
  ParamRef(node, scope, at) {
    const value = parameterIn(node, scope, at);
    if (!Array.isArray(value)) return scope.context.constant(value, at);
    throw at.error(
      `$${node.number} is a list, which can only be used as in x = ANY($${node.number})`,
      ValueError,
    );
  },
  ColumnRef(node, scope, at) {
    const { fields = [], ...rest } = node;
    refuseRest(scope, rest, node);
    const { statement } = scope.context;
    if (fields.some((field) => 'A_Star' in field)) throw at.unsupported('* within an expression');
    return columnNamed(
      scope,
      fields.map((field, k) => statement.written(field, node, 2 * k)),
      at,
    );
  },
  SQLValueFunction(node, scope, at) {
    const { op = '', ...rest } = node;
    refuseRest(scope, rest, node);
    const { context } = scope;
    const word = op.replace('SVFOP_', '');
    if (word === 'USER') return columnNamed(scope, [{ text: 'user', quoted: false }], at);
    const now = context.constant(context.now, at);
    if (word === 'CURRENT_TIMESTAMP') return now;
    if (word === 'CURRENT_DATE') return context.term(dateOf(context.now), [], at);
    throw at.unsupported(word);
  },
  BoolExpr(node, scope, at) {
    const { boolop = '', args, ...rest } = node;
    refuseRest(scope, rest, node);
    const fn = boolop.replace('_EXPR', '').toLowerCase();
    return scope.context.call(fn, bindTerms(args, scope), at);
  },
  NullTest(node, scope, at) {
    const { arg, nulltesttype, ...rest } = node;
    refuseRest(scope, rest, node);
    const test = scope.context.call('is null', [bindTerm(arg, scope)], at);
    return negatedIf(nulltesttype === 'IS_NOT_NULL', test, scope);
  },
  BooleanTest(node, scope, at) {
    const { arg, booltesttype = '', ...rest } = node;
    refuseRest(scope, rest, node);
    const operand = negatedIf(booltesttype.endsWith('FALSE'), bindTerm(arg, scope), scope);
    const fn = booltesttype.endsWith('UNKNOWN') ? 'is null' : 'is true';
    return negatedIf(booltesttype.includes('NOT'), scope.context.call(fn, [operand], at), scope);
  },
  CoalesceExpr(node, scope, at) {
    const { args, ...rest } = node;
    refuseRest(scope, rest, node);
    return scope.context.call('coalesce', bindTerms(args, scope), at);
  },
  MinMaxExpr(node, scope, at) {
    const { op, args, ...rest } = node;
    refuseRest(scope, rest, node);
    return scope.context.call(op === 'IS_LEAST' ? 'least' : 'greatest', bindTerms(args, scope), at);
  },
  A_Expr: (node, scope, at) => bindOperator(node, scope, at),
  FuncCall: (node, scope, at) => bindCall(node, scope, at),
  CaseExpr: caseOf,
  TypeCast: cast,
  SubLink: subquery,
};

export function bindTerm(node: Node | undefined, scope: Scope): Term {
  const { statement } = scope.context;
  const [[kind, contents]] = Object.entries(node as Node);
  const reader = READERS[kind as Kind] as Reader<Kind> | undefined;
  if (!reader) throw statement.refuse(node as Node);
  return reader(contents as never, scope, statement.at(contents));
}

/** The same terms, which stand where those of some kinds cannot. */
export function refusing(kinds: number, clause: string, terms: readonly Term[]): readonly Term[] {
  const culprit = terms.find(({ has }) => has & kinds);
  if (!culprit) return terms;
  if (culprit.kind !== 'aggregate') refusing(kinds, clause, culprit.args);
  const noun = culprit.has & kinds & HAS.window ? 'a window function' : 'an aggregate';
  throw culprit.at.error(`${noun} cannot be used in ${clause}`);
}

/** A count that is known from the text or the parameters; or null. */
export function bindCount(node: Node | undefined, clause: string, scope: Scope): number | null {
  if (!node) return null;
  const term = bindTerm(node, scope);
  const at = scope.context.statement.at(node);
  if (term.kind !== 'constant') throw at.unsupported(`an expression in ${clause}`);
  const { value } = term;
  if (value === null) return null;
  if ((typeof value === 'bigint' || Number.isInteger(value)) && (value as number) >= 0)
    return Math.min(Number(value), 2 ** 50);
  throw at.error(`expected a whole number that is not negative in ${clause}`, ValueError);
}
