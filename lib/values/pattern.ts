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

const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** A replacement in which `\1` and `\g<name>` are spelt as `String.replace` takes them. */
export function replacementOf(text: string): string {
  return text.replace(/\\(?:(\d\d?)|g<(\w+)>|([nrt\\]))/g, (_, digits, name, control) => {
    if (control) return CONTROLS[control];
    const group: string = digits ?? name;
    if (!/^\d+$/.test(group)) return `$<${group}>`;
    return Number(group) === 0 ? '$&' : `$${group.padStart(2, '0')}`;
  });
}
