const SLOTS = 64;

function slotOf(text: string): number {
  const { length } = text;
  return length && (31 * length + text.charCodeAt(length - 1)) & (SLOTS - 1);
}

/** Numbers distinct texts from 0, in the order that they are added. */
export class TextCodes {
  readonly #codes = new Map<string, number>();
  /** While texts are few: the first to take each slot, and its code. That is quicker than the Map. */
  readonly #slots = new Array<string>(SLOTS).fill('');
  readonly #slotCodes = new Array<number>(SLOTS).fill(-1);

  get size(): number {
    return this.#codes.size;
  }

  get texts(): string[] {
    return [...this.#codes.keys()];
  }

  add(text: string): number {
    const code = this.#codes.size;
    const slot = slotOf(text);
    this.#codes.set(text, code);
    if (this.#slotCodes[slot] < 0) {
      this.#slots[slot] = text;
      this.#slotCodes[slot] = code;
    }
    return code;
  }

  /** Its code, or -1. */
  find(text: string): number {
    if (this.#codes.size <= SLOTS) {
      const slot = slotOf(text);
      if (this.#slots[slot] === text) return this.#slotCodes[slot];
    }
    return this.#codes.get(text) ?? -1;
  }
}
