export interface Name {
  readonly text: string;
  readonly quoted: boolean;
}

export function nameIn(token: string): Name {
  const quoted = token.startsWith('"');
  return { text: quoted ? token.slice(1, -1).replaceAll('""', '"') : token, quoted };
}

/** Those that are spelt as `name` is. Failing that, and if it has no quotes, those in another case. */
export function called<T extends { readonly name: string }>(name: Name, items: readonly T[]): T[] {
  const exact = items.filter((item) => item.name === name.text);
  if (exact.length > 0 || name.quoted) return exact;
  const folded = name.text.toLowerCase();
  return items.filter((item) => item.name.toLowerCase() === folded);
}
