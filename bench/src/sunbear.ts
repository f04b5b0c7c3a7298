// By path, because npm would run the install scripts of a `file:..` dependency.
export * from '../../dist/index.js';

export const entryPoint = new URL('../../dist/index.js', import.meta.url).href;
