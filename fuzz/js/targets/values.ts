// The small languages: times, durations, frequencies, formats, dtypes, patterns and saved models.
import { patternIn } from '../../../lib/api/text/arguments.js';
import * as sb from '../../../lib/index.js';
import { fromJSON } from '../../../lib/ml/index.js';
import { typeNamed } from '../../../lib/types/spelling.js';
import { decimalOf, digitsAt } from '../../../lib/values/decimal.js';
import { offsetOf } from '../../../lib/values/frequencies/frequency-text.js';
import * as patterns from '../../../lib/values/pattern.js';
import { fitted, use } from '../../../test/ml/samples.js';
import { ofText } from '../parser.js';

export { SunbearError } from '../../../lib/errors.js';
export const SOURCES = /lib\/(values|types|ml)\//;

const time = new sb.Timestamp('2024-03-31 01:30:00.5', { tz: 'Europe/Paris' });
const TIMES = [
  ...['%F', '%FT%T.%f%z', '%d %b %Y %I:%M %p', '%m/%d/%y', '%Y%m%d', '%Y-%m', '%Y'].map((format) =>
    time.strftime(format),
  ),
  '2024Q1',
];
const FREQUENCIES = ['D', '15min', '1h30min', '-2W-FRI', 'QE-NOV', 'BYS', 'SME-20', 'WOM-2TUE'];
const DURATIONS = ['1 days 02:03:04.5', '-1h 30min', 'P1DT2H3M4.5S', '1.5e3 us', '2W'];

export const parsers = [
  ofText('time', [...TIMES, '2024-10-27 02:30\tEurope/Paris', '2024-01-01\t+05:30'], (text, tz) =>
    String(new sb.Timestamp(text, tz ? { tz } : {})),
  ),
  ofText('duration', DURATIONS, (text) => String(new sb.Timedelta(text))),
  ofText('frequency', FREQUENCIES, (text) => String(time.add(offsetOf(text)))),
  ofText('period', [...TIMES, '2024-03\tM', '2024\tY-JUN', '2024-03-01\t2W-FRI'], (text, freq) => {
    const period = new sb.Period(text, freq ? { freq } : {});
    return [String(period), period.startTime];
  }),
  ofText(
    'format',
    ['%Y-%m-%d %H:%M:%S.%f %z\t2024-03-01 09:30:00.5 +0100', '%-d %B %%\t1 May %'],
    (format, text) => [time.strftime(format), sb.toDatetime(text, { format })],
  ),
  ofText(
    'dtype',
    ['Int64', 'datetime64[ns, UTC]', 'decimal(9, 2)\t-1.25e2', 'period[Q-DEC]'],
    (name, digits) => [decimalOf(digits), digitsAt(2, digits), typeNamed(name)],
  ),
  ofText(
    'model',
    fitted.map((model) => JSON.stringify(model)),
    (text) => use(fromJSON(text)),
  ),
  // Patterns are only translated: how long one takes to match is up to whoever wrote it.
  ofText(
    'pattern',
    ['(?i)^(?P<a>\\w+)[^\\d-]{2,}(?P=a)\\Z\t\\g<a>\\1\\n', 'ab|c\\.d', '(?x) a # b'],
    (text, replacement) => {
      // V8 takes a second to compile 15,000 Unicode classes.
      const { regexp: pattern } = patternIn('contains', text.slice(0, 4000));
      patterns.groupNames(pattern);
      patterns.requiredText(pattern);
      patterns.replacementOf(replacement);
    },
  ),
];
