export function bitAt(bitmap: Uint8Array, i: number): boolean {
  return ((bitmap[i >>> 3] >>> (i & 7)) & 1) === 1;
}

export function bitmapOf(length: number, test: (i: number) => boolean): Uint8Array {
  const bitmap = new Uint8Array(Math.ceil(length / 8));
  for (let i = 0; i < length; i++) if (test(i)) bitmap[i >>> 3] |= 1 << (i & 7);
  return bitmap;
}
