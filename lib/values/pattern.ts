const PYTHON_SPELLINGS = /\\[\s\S]|\(\?P<|\(\?P=(\w+)\)/g;

const ENDS: Readonly<Record<string, string>> = { '\\A': '^', '\\Z': '$' };

/** A pattern from its source, in which `(?i)`, `(?P<name>...)`, `(?P=name)`, `\A` and `\Z` also work. */
export function patternOf(text: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(text) ?? [];
  const source = text.slice(prefix.length).replace(PYTHON_SPELLINGS, (token, name) => {
    if (name) return `\\k<${name}>`;
    return token === '(?P<' ? '(?<' : (ENDS[token] ?? token);
  });
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    // Python lets any punctuation be escaped, and JavaScript only does without code points.
    return new RegExp(source, flags);
  }
}
