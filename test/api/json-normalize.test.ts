import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

const orders = [
  { id: 1, buyer: { name: 'Ann' }, lines: [{ n: 2, item: { sku: 'a' } }, { n: 3 }] },
  { id: 2, lines: [{ n: 4 }] },
];

test('each nested record is a row, beside the fields around it', () => {
  const frame = sb.jsonNormalize(orders, {
    recordPath: 'lines',
    meta: ['id', ['buyer', 'name']],
    errors: 'ignore',
  });
  expect(frame.columns.toArray()).toEqual(['n', 'item.sku', 'id', 'buyer.name']);
  expect(frame.values).toEqual([
    [2, 'a', 1, 'Ann'],
    [3, null, 1, 'Ann'],
    [4, null, 2, null],
  ]);
});

test('a field that an object lacks is an error that names it', () => {
  expect(() => sb.jsonNormalize(orders, { recordPath: 'lines', meta: 'buyer' })).toThrow(
    /no field 'buyer'/,
  );
});

test('keeps the labels of a Series of objects', () => {
  const users = new sb.Series([{ at: { x: 1 } }, null], { index: ['a', 'b'] });
  expect(sb.jsonNormalize(users).toJson()).toBe('{"at.x":{"a":1,"b":null}}');
});
