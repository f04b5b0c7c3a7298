// node:sqlite takes a missing parameter for NULL, and ignores all but the first statement.
import { ValueError } from '../../errors.js';

/** Text, quoted names and comments. One that is never closed runs to the end. */
const INERT = /'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|(--.*|\/\*[\s\S]*?(?:\*\/|$))/g;
const MARK = /\?\d*|(?<![\p{L}\d_$])[:@$][\p{L}\d_$]+/gu;

export function checkStatement(text: string, params: object = []): void {
  const code = text.replace(INERT, (_, comment) => (comment ? ' ' : "''"));
  const statements = code.split(';').filter((part) => part.trim() !== '');
  if (statements.length > 1)
    throw new ValueError(`readSql: expected one statement, found ${statements.length}`);
  const marks = code.match(MARK) ?? [];
  const distinct = [
    ...marks.filter((it) => it === '?'),
    ...new Set(marks.filter((it) => it !== '?')),
  ];
  const missing = Array.isArray(params)
    ? distinct[params.length]
    : distinct.find((mark) => !(mark in params || mark.slice(1) in params));
  if (missing) throw new ValueError(`readSql: found no value for ${missing} in the option params`);
}
