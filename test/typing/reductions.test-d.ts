import * as sb from 'sunbear';
import { expectTypeOf, test } from 'vitest';

declare const frame: sb.DataFrame<{ k: string; n: number; ok: boolean; tags: string[] }>;

test('a reduction reads as its cells do', () => {
  expectTypeOf(frame.get('ok').sum()).toEqualTypeOf<number>();
  expectTypeOf(frame.get('k').max()).toEqualTypeOf<string | null>();
  expectTypeOf(frame.get(['n']).mean()).toEqualTypeOf<sb.Series<number>>();
  expectTypeOf(frame.get(['n']).mean({ axis: null })).toEqualTypeOf<number | null>();
  expectTypeOf(frame.get('n').quantile([0.5])).toEqualTypeOf<sb.Series<number>>();
});

test('reshaping checks its labels', () => {
  expectTypeOf(frame.explode('tags').get('tags')).toEqualTypeOf<sb.Series<string>>();
  sb.crosstab(frame.get('k'), frame.get('ok'));
  // @ts-expect-error: no such column
  frame.pivot({ index: 'k', columns: 'nope' });
  // @ts-expect-error: no such column
  frame.pivotTable({ values: 'nope', index: 'k' });
});
