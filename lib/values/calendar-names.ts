// The names of days and months. The machine's own locale is never consulted.
import { ValueError } from '../errors.js';
import { quote } from './describe.js';

const DAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS =
  'January February March April May June July August September October November December'.split(
    ' ',
  );

/** Takes a language tag, or a locale as POSIX spells it: `de_DE.UTF-8`. */
function formatOf(locale: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const tag = locale.replace(/[.@].*/, '').replaceAll('_', '-');
  try {
    // For a language that it lacks, Intl would fall back on the machine's.
    if (Intl.DateTimeFormat.supportedLocalesOf(tag).length > 0)
      return new Intl.DateTimeFormat(tag, { ...options, timeZone: 'UTC', calendar: 'gregory' });
  } catch {
    // Intl's RangeError says less than the error below.
  }
  throw new ValueError(`expected a locale such as 'fr' or 'de_DE', found ${quote(locale)}`);
}

function capitalized(name: string): string {
  return name.replace(/^./u, (first) => first.toUpperCase());
}

/** From Monday on. */
export function dayNames(locale?: string): readonly string[] {
  if (locale === undefined) return DAYS;
  const { format } = formatOf(locale, { weekday: 'long' });
  return DAYS.map((_, day) => capitalized(format(Date.UTC(2024, 0, 1 + day))));
}

export function monthNames(locale?: string): readonly string[] {
  if (locale === undefined) return MONTHS;
  const { format } = formatOf(locale, { month: 'long' });
  return MONTHS.map((_, month) => capitalized(format(Date.UTC(2024, month))));
}
