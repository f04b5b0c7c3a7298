import { runBlocking } from '../../engine/blocking.js';
import { type Control, runAsync, type Task } from '../../engine/task.js';
import { Recipe } from '../../planner/recipe.js';
import type { ChartSpec } from '../../plot/drawing.js';
import { pngPicture, savePicture, svgPicture } from '../../plot/formats.js';
import type { Request } from '../../plot/request.js';
import { specOf } from '../../plot/spec.js';
import { CONTROL, type CollectOptions } from '../execution.js';
import { aList, parseOptions, satisfying } from '../options.js';
import type { OneOrMore } from '../typing.js';

export interface PngOptions extends CollectOptions {
  /** How many pixels stand for each one of the chart; 1 by default. */
  scale?: number;
  /** Font files, for text that is not Latin, Greek, Cyrillic or Hebrew. */
  fonts?: OneOrMore<string | URL>;
}

const PNG = {
  ...CONTROL,
  scale: satisfying<number>('a positive number', (it) => typeof it === 'number' && it > 0),
  fonts: aList(),
};

/**
 * What `plot` gives. Nothing is computed until it is saved or its specification is read.
 * @example new sb.Series([1, 3, 2]).plot() instanceof sb.Chart // true
 */
export class Chart {
  readonly #recipe: Recipe;
  readonly #request: Request;
  #spec: ChartSpec | undefined;

  /** @internal */
  constructor(recipe: Recipe, request: Request) {
    this.#recipe = recipe;
    this.#request = request;
  }

  #computing(): Task<ChartSpec> {
    return Recipe.look([this.#recipe], (frame) => specOf(frame, this.#request));
  }

  async #computed(control: Control): Promise<ChartSpec> {
    const spec = this.#spec ?? (await runAsync(this.#computing(), control));
    this.#spec ??= spec;
    return this.#spec;
  }

  /**
   * The Vega-Lite specification, with the data that is drawn. It blocks the first time. It is always
   * the same object, and what you change in it is drawn.
   * @example new sb.Series([5, 7]).plot().spec.data.values.map(({ y }) => y) // [5, 7]
   */
  get spec(): ChartSpec {
    this.#spec ??= runBlocking(this.#computing());
    return this.#spec;
  }

  /**
   * `spec`, computed on other threads.
   * @example (await new sb.Series([5]).plot({ title: 'Sales' }).toSpec()).title // 'Sales'
   */
  async toSpec(options?: CollectOptions): Promise<ChartSpec> {
    return this.#computed(parseOptions('toSpec', options, CONTROL));
  }

  /**
   * The picture as SVG, computed and drawn on other threads.
   * @example (await new sb.Series([5, 7]).plot().toSvg()).slice(0, 4) // '<svg'
   */
  async toSvg(options?: CollectOptions): Promise<string> {
    const control = parseOptions('toSvg', options, CONTROL);
    return svgPicture(await this.#computed(control), control);
  }

  /**
   * The bytes of the picture as a PNG.
   * @example (await new sb.Series([5, 7]).plot().toPng()).toString('latin1', 1, 4) // 'PNG'
   */
  async toPng(options?: PngOptions): Promise<Buffer> {
    const finish = parseOptions('toPng', options, PNG);
    return pngPicture(await this.#computed(finish), finish);
  }

  /**
   * Writes a `.svg`, a `.png`, or a `.html` page that needs no network.
   * @example await new sb.Series([5, 7]).plot().save('sales.svg') // undefined
   */
  async save(path: string | URL, options?: PngOptions): Promise<void> {
    const finish = parseOptions('save', options, PNG);
    return savePicture(path, () => this.#computed(finish), finish);
  }
}
