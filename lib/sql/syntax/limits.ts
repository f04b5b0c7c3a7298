// Within these, no query takes long to plan, and no walk over one runs out of stack.

export const MOST_CHARACTERS = 200_000;

/** Levels of expressions, subqueries, joins and set operations within one another. */
export const DEEPEST = 300;
export const TOO_DEEP = `a query may be nested at most ${DEEPEST} levels deep`;

/** Tables and SELECTs. */
export const MOST_PARTS = 500;

/** Tables in one run of commas and inner joins, whose order is searched for. */
export const MOST_JOINED = 64;
