// Calling users' functions.
import { quote } from '../values/describe.js';

/**
 * `call` for each of `count` things. Its error reaches the caller as it was thrown, stack and all,
 * with a note of where: `row 'b'`, say.
 */
export function callEach<T>(
  count: number,
  call: (position: number) => T,
  kind: 'row' | 'column' | 'group',
  labelAt: (position: number) => unknown,
): T[] {
  const results = new Array<T>(count);
  let position = 0;
  try {
    for (; position < count; position++) results[position] = call(position);
  } catch (error) {
    if (error instanceof Error) annotate(error, `${kind} ${quote(labelAt(position))}`);
    throw error;
  }
  return results;
}

/** A frozen error stays as it is. */
function annotate(error: Error, place: string): void {
  const { message, stack } = error;
  const noted = `${message} (at ${place})`;
  if (Reflect.set(error, 'message', noted) && message !== '')
    Reflect.set(
      error,
      'stack',
      stack?.replace(message, () => noted),
    );
}
