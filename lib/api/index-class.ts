import type { Frame } from '../algebra/frame.js';
import { indexFrame } from '../algebra/frame.js';
import { Recipe } from '../planner/recipe.js';
import type { Label } from '../values/value.js';
import { rowLabelValues } from '../verbs/values.js';
import { type IndexLike, labelsIn } from './construct.js';
import { Labelled, wrap } from './labelled.js';
import { anything, parseOptions } from './options.js';

/**
 * The labels of an axis.
 * @example new sb.Index(['a', 'b'], { name: 'key' }).toArray() // ['a', 'b']
 */
export class Index extends Labelled {
  constructor(data: IndexLike, options?: { name?: Label }) {
    const { name } = parseOptions('Index', options, { name: anything<Label>() });
    const named = (frame: Frame): Frame =>
      name === undefined ? frame : { ...frame, indexNames: [name] };
    super(Recipe.from([labelsIn(data)], named));
  }

  /** The name of each level. */
  get names(): Label[] {
    return [...this.outline.indexNames];
  }

  /** The labels. Those of several levels are arrays. */
  toArray(): Label[] {
    return this.look(rowLabelValues);
  }
}

/** The Index of the row labels of what `verb` makes of `source`. */
export function indexOf(source: Labelled, verb: (frame: Frame) => Frame = (frame) => frame): Index {
  return wrap(
    Index,
    Recipe.from([source.recipe], (frame) => {
      const { index, indexNames } = verb(frame);
      return indexFrame(index, indexNames);
    }),
  );
}
