// A decimal cell is 16 bytes that sort as the values do: see native/kernels/decimal.h.

export const DECIMAL_BYTES = 16;
const SIGN = 1n << 127n;

export function writeDecimal(bytes: Buffer, at: number, digits: bigint): void {
  bytes.writeBigUInt64BE((digits + SIGN) >> 64n, at);
  bytes.writeBigUInt64BE(BigInt.asUintN(64, digits), at + 8);
}

export function readDecimal(bytes: Buffer, at: number): bigint {
  return (bytes.readBigUInt64BE(at) << 64n) + bytes.readBigUInt64BE(at + 8) - SIGN;
}
