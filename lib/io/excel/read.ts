import type { Frame } from '../../algebra/frame.js';
import type { Task } from '../../engine/task.js';
import { IndexError, KeyError, ParserError } from '../../errors.js';
import { collect } from '../../planner/look.js';
import { quote, suggestion } from '../../values/describe.js';
import type { Content } from '../content.js';
import { frameOfSheet, rowsNeeded, type TableOptions } from './table.js';
import { Workbook } from './workbook.js';

/** A name, or a position. */
export type SheetKey = string | number;

function nameOf(key: SheetKey, names: readonly string[]): string {
  if (typeof key === 'number') {
    if (key < names.length) return names[key];
    throw new IndexError(`readExcel: sheetName is ${key}, but there are ${names.length} sheets`);
  }
  if (names.includes(key)) return key;
  const hint = suggestion(key, names) || ` The sheets are ${quote(names)}.`;
  throw new KeyError(`readExcel: there is no sheet ${quote(key)}.${hint}`);
}

/** @param keys `null` for every sheet. */
export function* readSheets(
  content: Content,
  keys: readonly SheetKey[] | null,
  options: TableOptions,
): Task<Map<SheetKey, Frame>> {
  let place = content.name;
  try {
    const workbook = new Workbook(yield* content.read());
    const names = [...workbook.sheets.keys()];
    if (names.length === 0) throw new ParserError('the workbook has no worksheet');
    const frames = new Map<SheetKey, Frame>();
    for (const key of keys ?? names) {
      const name = nameOf(key, names);
      place = `${content.name}, sheet ${quote(name)}`;
      const frame = yield* frameOfSheet(workbook.grid(name, rowsNeeded(options)), options);
      frames.set(key, (yield* collect([frame]))[0]);
    }
    return frames;
  } catch (cause) {
    throw cause instanceof ParserError
      ? new ParserError(`${place}: ${cause.message}`, { cause })
      : cause;
  }
}
