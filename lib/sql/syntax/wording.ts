/** What users call the kinds of node, and the fields, that we do not read. */
const WORDS: Readonly<Record<string, string>> = {
  A_ArrayExpr: 'ARRAY',
  A_Indirection: 'a subscript or a field of a value',
  A_Star: '* within an expression',
  agg_order: 'ORDER BY within an aggregate',
  arrayBounds: 'an array type',
  bsval: 'a bit string',
  catalogname: 'a name with a schema',
  CollateClause: 'COLLATE',
  cycle_clause: 'CYCLE',
  func_variadic: 'VARIADIC',
  groupDistinct: 'GROUP BY DISTINCT',
  GroupingFunc: 'GROUPING',
  GroupingSet: 'GROUPING SETS, ROLLUP or CUBE',
  intoClause: 'SELECT INTO',
  join_using_alias: 'an alias for USING',
  lateral: 'LATERAL',
  lockingClause: 'FOR UPDATE or FOR SHARE',
  NamedArgExpr: 'a named argument',
  RangeFunction: 'a function in FROM',
  RangeTableFunc: 'XMLTABLE',
  RangeTableSample: 'TABLESAMPLE',
  recursive: 'WITH RECURSIVE',
  RowExpr: 'a row of values in this place',
  schemaname: 'a name with a schema',
  search_clause: 'SEARCH',
  useOp: 'ORDER BY with USING',
};

/** Others are named after their node: `CreateTableAsStmt` is CREATE TABLE AS. */
export function wordsFor(kind: string): string {
  const spaced = kind.replace(/(?:Stmt|Expr|Clause)$/, '').replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ');
  return WORDS[kind] ?? spaced.toUpperCase();
}
