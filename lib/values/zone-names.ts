// What a zone's clocks are called, such as `CEST`.
import { offsetText } from './zone.js';

/** Each of these knows the abbreviations of its own part of the world. */
const LOCALES = [
  'en-US',
  'en-GB',
  'en-AU',
  'en-CA',
  'en-IE',
  'en-IN',
  'en-ZA',
  'en-HK',
  'ja-JP',
  'id-ID',
];
const formats = new Map<string, Intl.DateTimeFormat[]>();

/** The abbreviation that `Intl` has at some second since 1970; or else the offset, such as `+03`. */
export function abbreviationAt(zone: string, second: number, offset: number): string {
  if (zone.startsWith('UTC')) return zone;
  if (!formats.has(zone)) {
    const options = { timeZone: zone, timeZoneName: 'short' } as const;
    formats.set(
      zone,
      LOCALES.map((locale) => new Intl.DateTimeFormat(locale, options)),
    );
  }
  for (const format of formats.get(zone) ?? []) {
    const name = format.formatToParts(1000 * second).find(({ type }) => type === 'timeZoneName');
    if (name && /^[A-Za-z]+$/.test(name.value)) return name.value;
  }
  return offsetText(offset).replace(/:00$/, '').replaceAll(':', '');
}
