import { type Content, contentOf, contentOfFile } from '../content.js';
import { COMPARED_IN_SETS, dataSetOf } from './find-files.js';
import { type KeyTexts, keysOf } from './hive.js';

/** The files of a text format that are one table, and the keys of their partitions. */
export interface Contents {
  readonly name: string;
  /** At least one. */
  readonly contents: readonly Content[];
  readonly keys: readonly KeyTexts[];
}

/** Files with no bytes, which writers leave for partitions with no rows, are passed over. */
export function contentsOf(method: string, source: unknown): Contents {
  const set = dataSetOf(method, source);
  if (!set) {
    const content = contentOf(method, source);
    return { name: content.name, contents: [content], keys: [] };
  }
  const all = set.files.map((file) => ({ file, content: contentOfFile(file, COMPARED_IN_SETS) }));
  const filled = all.filter(({ content }) => content.size > 0);
  const used = filled.length > 0 ? filled : all;
  return {
    name: set.name,
    contents: used.map(({ content }) => content),
    keys: keysOf(used.map(({ file }) => file)),
  };
}
