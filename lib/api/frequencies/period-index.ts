import { cast } from '../../algebra/cast.js';
import { retype } from '../../algebra/primitives.js';
import { ValueError } from '../../errors.js';
import { INT64, period } from '../../types/dtype.js';
import { typeNamed } from '../../types/spelling.js';
import { quote } from '../../values/describe.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import { Period, type PeriodFields } from '../../values/frequencies/period.js';
import { periodUnit } from '../../values/frequencies/period-unit.js';
import { isList, type Label } from '../../values/value.js';
import { toPeriods } from '../../verbs/frequencies/to-periods.js';
import type { IndexLike } from '../construct.js';
import { Index } from '../index-class.js';
import { anything, aString, orAbsent, parseOptions } from '../options.js';
import { Series } from '../series.js';
import { mapTimes } from '../time/accessor.js';
import { isIndexOf } from '../time/indexes.js';

type Fields = { freq?: Frequency } & {
  [Name in Exclude<keyof PeriodFields, 'freq' | 'ordinal'>]?:
    | number
    | readonly number[]
    | Series
    | Index;
};

/**
 * Labels that are periods. It has the members of `series.dt`.
 * @example new sb.PeriodIndex(['2024-03-15'], { freq: 'M' }).add(1).toArray().map(String) // ['2024-04']
 */
export class PeriodIndex extends Index {
  /** Any Index of periods is one. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isIndexOf('period', value);
  }

  /**
   * From a list or a constant for each field. With `quarter`, they are quarters by default.
   * @example sb.PeriodIndex.fromFields({ year: [2023, 2024], quarter: 1 }).toArray().map(String) // ['2023Q1', '2024Q1']
   */
  static fromFields({ freq, ...fields }: Fields): PeriodIndex {
    const lists = Object.entries(fields).map(([name, given]) => {
      const values = given instanceof Series || given instanceof Index ? given.toArray() : given;
      return [name, values] as const;
    });
    const lengths = new Set(lists.flatMap(([, values]) => (isList(values) ? [values.length] : [])));
    if (lengths.size > 1) throw new ValueError('fromFields: expected lists of one length');
    const periods = Array.from({ length: [...lengths][0] ?? 1 }, (_, i) => {
      const parts = lists.map(([name, values]) => [name, isList(values) ? values[i] : values]);
      return new Period({ ...Object.fromEntries(parts), freq });
    });
    return new PeriodIndex(periods, { freq });
  }

  /** @example sb.PeriodIndex.fromOrdinals([0, 13], { freq: 'M' }).toArray().map(String) // ['1970-01', '1971-02'] */
  static fromOrdinals(
    ordinals: IndexLike,
    options: { freq: Frequency; name?: Label },
  ): PeriodIndex {
    const { freq, name } = parseOptions('fromOrdinals', options, {
      freq: anything(),
      name: anything<Label>(),
    });
    const type = period(periodUnit(freq));
    return new PeriodIndex(
      mapTimes(new Index(ordinals), (cells) => retype(cast(cells, INT64), type)),
      { name },
    );
  }

  constructor(
    data: IndexLike,
    options?: { freq?: Frequency | null; dtype?: string; name?: Label },
  ) {
    const { freq, dtype, name } = parseOptions('PeriodIndex', options, {
      freq: orAbsent(anything()),
      dtype: orAbsent(aString()),
      name: anything<Label>(),
    });
    const named = dtype === undefined ? undefined : typeNamed(dtype);
    if (named && named.kind !== 'period')
      throw new ValueError(
        `PeriodIndex: expected a dtype such as 'period[M]', found ${quote(dtype)}`,
      );
    const unit = freq === undefined ? named?.unit : periodUnit(freq);
    super(
      mapTimes(new Index(data), (cells) => toPeriods(cells, unit)),
      { name },
    );
  }
}

declare module './period-index.js' {
  interface PeriodIndex {
    toArray(): (Period | null)[];
  }
}
