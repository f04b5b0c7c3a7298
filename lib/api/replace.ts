import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { copyIfDate, isList, isPlainObject, listOf } from '../values/value.js';
import { type Rule, type Rules, replace } from '../verbs/missing/replace.js';
import { itemsOf } from './construct.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { anything, aPattern, checked, parseOptions } from './options.js';

export interface ReplaceOptions {
  /** What to put in. A list has one for each that is found; a dict, one for each column. */
  value?: unknown;
  /** If true, text to find is a regular expression. Or the patterns, in place of what to find. */
  regex?: boolean | string | RegExp | readonly (string | RegExp)[] | object;
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Replaces values, all at once. Find one, a list or a RegExp; or give a dict of old to new, with
     * a `Map` for keys that are not text. A DataFrame also takes any of these by column.
     * @example new sb.Series([1, 2, 3]).replace([1, 2], [2, 1]).toArray() // [2, 1, 3]
     */
    replace(toReplace: unknown, options?: ReplaceOptions): this;
    replace(toReplace: unknown, value: unknown, options?: Omit<ReplaceOptions, 'value'>): this;
  }
}

function paired(found: unknown, value: unknown): Rule[] {
  if (!isList(value)) return listOf(found).map((one) => [one, copyIfDate(value)]);
  const all = listOf(found);
  if (!isList(found) || all.length !== value.length) {
    throw new ValueError(
      `replace: expected a value for each of the ${all.length} to find, found a list of ${value.length}`,
    );
  }
  return all.map((one, i) => [one, copyIfDate(value[i])]);
}

/** With no `value`: a dict of old to new, or for a DataFrame such a dict for each column. */
function rulesInDict(found: unknown, ndim: 1 | 2): Rules {
  const entries = itemsOf(found);
  if (!entries)
    throw new ValueError(`replace: expected a value to put in place of ${quote(found)}, or a dict`);
  const nested = entries.map(([label, inner]) => [label, itemsOf(inner)] as const);
  if (nested.every(([, inner]) => !inner)) return { all: entries };
  if (ndim === 2 && nested.every(([, inner]) => inner))
    return { byColumn: nested.map(([label, inner = []]) => [label, inner]) };
  throw new ValueError('replace: expected a dict of values, or for a DataFrame only of dicts');
}

function rulesFor(found: unknown, value: unknown, ndim: 1 | 2): Rules {
  if (value === undefined) return rulesInDict(found, ndim);
  const [finds, values] = [itemsOf(found), itemsOf(value)];
  if (!finds && !values) return { all: paired(found, value) };
  if (ndim === 1)
    throw new ValueError('replace: expected either a dict or a value for a Series, found both');
  if (!finds)
    return { byColumn: (values ?? []).map(([label, own]) => [label, paired(found, own)]) };
  const byLabel = values && new Map(values);
  return {
    byColumn: finds
      .filter(([label]) => byLabel?.has(label) ?? true)
      .map(([label, own]) => [label, paired(own, byLabel ? byLabel.get(label) : value)]),
  };
}

function everywhere({ source, flags }: RegExp): RegExp {
  return new RegExp(source, `${flags.replace(/[gy]/g, '')}g`);
}

function withPatterns(rules: Rules, regex: boolean): Rules {
  const compiled = (own: readonly Rule[]): Rule[] =>
    own.map(([found, replacement]) => {
      const isPattern =
        found instanceof RegExp || (regex && typeof found === 'string' && found !== '');
      return [
        isPattern
          ? everywhere(checked('replace', 'a pattern', found, aPattern()) as RegExp)
          : found,
        replacement,
      ];
    });
  if ('all' in rules) return { all: compiled(rules.all) };
  return { byColumn: rules.byColumn.map(([label, own]) => [label, compiled(own)]) };
}

mixin(NDFrame, {
  replace(toReplace: unknown, second?: unknown, third?: unknown) {
    const named = isPlainObject(second) && third === undefined;
    const options = parseOptions('replace', named ? second : third, {
      value: anything(),
      regex: anything(),
    });
    const { value = named ? undefined : second, regex = false } = options;
    const byPatterns = typeof regex !== 'boolean';
    if (byPatterns && toReplace !== null && toReplace !== undefined)
      throw new ValueError(
        'replace: expected null as the first argument when regex has the patterns',
      );
    const plain = rulesFor(byPatterns ? regex : toReplace, value, this.ndim);
    const rules = withPatterns(plain, regex !== false);
    return this.derive((frame) => replace(frame, rules));
  },
});
