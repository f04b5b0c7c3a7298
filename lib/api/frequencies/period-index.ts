import { cast } from '../../algebra/cast.js';
import { rowsOf } from '../../algebra/expr.js';
import { over, retype } from '../../algebra/primitives.js';
import { ValueError } from '../../errors.js';
import { collect } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { INT64, period } from '../../types/dtype.js';
import { typeNamed } from '../../types/spelling.js';
import { quote, refuseOtherOptions } from '../../values/describe.js';
import type { Frequency } from '../../values/frequencies/frequency-text.js';
import type { Period, PeriodFields } from '../../values/frequencies/period.js';
import { periodUnit } from '../../values/frequencies/period-unit.js';
import { isList, type Label } from '../../values/value.js';
import { periodsOfFields } from '../../verbs/frequencies/period-fields.js';
import { toPeriods } from '../../verbs/frequencies/to-periods.js';
import type { IndexLike } from '../construct.js';
import { Index } from '../index-class.js';
import { wrap } from '../labelled.js';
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

const FIELDS = ['year', 'quarter', 'month', 'day', 'hour', 'minute', 'second'] as const;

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
    refuseOtherOptions('fromFields', fields, FIELDS);
    const unit = periodUnit(freq ?? (fields.quarter === undefined ? undefined : 'Q'));
    const names = FIELDS.filter((name) => fields[name] !== undefined);
    if (!names.includes('year')) throw new ValueError('fromFields: expected a year');
    const values = names.map((name) => {
      const given = fields[name];
      return given instanceof Series || isList(given) ? new Index(given) : given;
    });
    const lists = values.filter((it) => it instanceof Index);
    if (new Set(lists.map(({ length }) => length)).size > 1)
      throw new ValueError('fromFields: expected lists of one length');
    const periods = mapTimes(
      lists[0] ?? new Index([0]),
      (first, ...cells) => {
        const columns = names.map((name, k) => [name, over(rowsOf(first), cells[k])]);
        return periodsOfFields(Object.fromEntries(columns), unit);
      },
      ...values,
    );
    // Computed now, so that a date that does not exist is an error of this call.
    const [frame] = periods.look((frame) => collect([{ ...frame, indexNames: [null] }]));
    return new PeriodIndex(wrap(Index, Recipe.of(frame)));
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
