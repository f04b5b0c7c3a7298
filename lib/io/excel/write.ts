import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { Recipe } from '../../planner/recipe.js';
import { quote } from '../../values/describe.js';
import type { Outlet } from '../outlet.js';
import { workbookOf } from './parts.js';
import { type SheetOptions, sheetXml } from './sheet-xml.js';

/** Excel's own rule. */
const SHEET_NAME = /^(?!')[^\p{Cc}:\\/?*[\]]{1,31}(?<!')$/u;

/** The sheets of a workbook that has yet to be written. */
export class Sheets {
  readonly #sheets = new Map<string, { name: string; recipe: Recipe; options: SheetOptions }>();

  add(name: string, recipe: Recipe, options: SheetOptions): this {
    if (!SHEET_NAME.test(name)) {
      throw new ValueError(
        `toExcel: expected a sheetName of 1 to 31 characters, with none of : \\ / ? * [ ] and no ' at either end, found ${quote(name)}`,
      );
    }
    if (this.#sheets.has(name.toLowerCase()))
      throw new ValueError(`toExcel: the workbook already has a sheet ${quote(name)}`);
    this.#sheets.set(name.toLowerCase(), { name, recipe, options });
    return this;
  }

  *write(outlet: Outlet): Task<void> {
    if (this.#sheets.size === 0) throw new ValueError('a workbook needs at least one sheet');
    const parts = new Map<string, Buffer>();
    for (const { name, recipe, options } of this.#sheets.values())
      parts.set(name, yield* Recipe.look([recipe], (frame) => sheetXml(frame, options)));
    yield* outlet.write(yield* workbookOf(parts));
  }
}

export function noSheets(): Sheets {
  return new Sheets();
}
