// Which apache-arrow to use. A table can be written or concatenated only by the copy of the package
// that made it, and by the same build of that copy, CommonJS or ES. So ours must be the program's.
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import type * as Arrow from 'apache-arrow';

const require = createRequire(import.meta.url);

let library: typeof Arrow | undefined;

/** The CommonJS entry of the copy that the main script would get, or else of our own. */
function entry(): string {
  const script = process.argv[1] ?? '';
  try {
    return require.resolve('apache-arrow', { paths: isAbsolute(script) ? [dirname(script)] : [] });
  } catch {
    return require.resolve('apache-arrow');
  }
}

function load(): typeof Arrow {
  const commonJs = entry();
  if (require.cache[commonJs] || require.main) return require(commonJs);
  try {
    return require(join(dirname(commonJs), 'Arrow.node.mjs'));
  } catch {
    // An ES module cannot be required while an `import()` of it is under way.
    return require(commonJs);
  }
}

/** apache-arrow, loaded on first use: that takes longer than loading all of sunbear. */
export function arrow(): typeof Arrow {
  library ??= load();
  return library;
}

/** Runs blocking work with this apache-arrow, or else with the program's as it now appears to be. */
export function withArrow<T>(given: typeof Arrow | undefined, work: () => T): T {
  library = given;
  try {
    return work();
  } finally {
    library = undefined;
  }
}

/** The family of a type, such as `'Int'` or `'List'`. Its class may be another copy's. */
export function typeName({ typeId }: Arrow.DataType): string {
  return arrow().Type[typeId];
}
