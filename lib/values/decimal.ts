// A decimal reads as text with every digit. Inside, it is an integer and a number of decimals.

export interface Decimal {
  readonly digits: bigint;
  /** How many of the digits are after the point. */
  readonly scale: number;
}

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;

/** The exact value of a number, as it prints, or of text; with no more decimals than it needs. */
export function decimalOf(value: unknown): Decimal | undefined {
  const printable = ['string', 'number', 'bigint'].includes(typeof value);
  const [, sign, whole, decimals = '', exponent = '0'] =
    (printable && NUMBER.exec(String(value))) || [];
  if (whole === undefined) return undefined;
  const fraction = decimals.slice(0, 1 + [...decimals].findLastIndex((digit) => digit !== '0'));
  const scale = fraction.length - Number(exponent);
  const digits = BigInt(`${sign}0${whole}${fraction}`) * 10n ** BigInt(Math.max(0, -scale));
  return { digits, scale: Math.max(0, scale) };
}

/** The digits of a value at `scale` decimals, if it has no more. */
export function digitsAt(scale: number, value: unknown): bigint | undefined {
  const exact = decimalOf(value);
  return exact && exact.scale <= scale
    ? exact.digits * 10n ** BigInt(scale - exact.scale)
    : undefined;
}

export function digitCount(digits: bigint): number {
  return String(digits < 0n ? -digits : digits).length;
}

export function decimalText({ digits, scale }: Decimal): string {
  const text = String(digits < 0n ? -digits : digits).padStart(scale + 1, '0');
  const pointed = scale === 0 ? text : `${text.slice(0, -scale)}.${text.slice(-scale)}`;
  return digits < 0n ? `-${pointed}` : pointed;
}
