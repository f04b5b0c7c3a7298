// Changing the types of columns.
import { typeNamed } from '../types/spelling.js';
import { astype, astypeByLabel, type Target } from '../verbs/astype.js';
import { entriesOf } from './construct.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Converts the cells to another type.
     * @example new sb.Series([1.9]).astype('int64').toArray() // [1]
     */
    astype(dtype: string | Readonly<Record<string, string>>): this;
  }
}

export function targetOf(dtype: unknown): Target {
  return dtype === 'category' ? dtype : typeNamed(dtype);
}

mixin(NDFrame, {
  astype(dtype: unknown) {
    const targets = entriesOf(dtype)?.map(([label, each]) => [label, targetOf(each)] as const);
    if (targets) return this.derive((frame) => astypeByLabel(frame, targets));
    const target = targetOf(dtype);
    return this.derive((frame) => astype(frame, target));
  },
});
