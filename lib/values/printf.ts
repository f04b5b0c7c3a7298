// Floats as C's `%f`, `%e` and `%g` print them.

export interface FloatFormat {
  readonly notation: string;
  readonly precision: number;
}

/** JavaScript rounds an exact half away from zero, and C to even. `print` takes a count of decimals. */
function halfToEven(print: (decimals: number) => string, decimals: number): string {
  const [digits, exponent] = print(100).split('e');
  const end = digits.indexOf('.') + 1 + decimals;
  const kept = digits.slice(0, end).replace(/\.$/, '');
  if (!/^50*$/.test(digits.slice(end)) || !/[02468]$/.test(kept)) return print(decimals);
  return exponent === undefined ? kept : `${kept}e${exponent}`;
}

function fixed(value: number, decimals: number): string {
  if (Math.abs(value) < 1e21) return halfToEven((count) => value.toFixed(count), decimals);
  return BigInt(value) + (0).toFixed(decimals).slice(1);
}

function scientific(value: number, decimals: number): string {
  return halfToEven((count) => value.toExponential(count), decimals).replace(
    /(?<=e[+-])\d$/,
    '0$&',
  );
}

export function printFloat(value: number, { notation, precision }: FloatFormat): string {
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (notation !== 'g') return (notation === 'f' ? fixed : scientific)(value, precision);
  const figures = Math.min(Math.max(precision, 1), 96);
  const long = scientific(value, figures - 1);
  const exponent = Number(long.split('e')[1]);
  const text = exponent < -4 || exponent >= figures ? long : fixed(value, figures - 1 - exponent);
  return text.includes('.') ? text.replace(/\.?0*(?=e|$)/, '') : text;
}
