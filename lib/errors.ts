/** The base of every error that sunbear throws. */
export class SunbearError extends Error {
  override name = 'SunbearError';
}

/** A label that is not there. */
export class KeyError extends SunbearError {
  override name = 'KeyError';
}

/** A position out of bounds. */
export class IndexError extends SunbearError {
  override name = 'IndexError';
}

/** An argument, option or cell whose value cannot be used. */
export class ValueError extends SunbearError {
  override name = 'ValueError';
}

/** An operation that a column's type does not have. */
export class DTypeError extends SunbearError {
  override name = 'DTypeError';
}

/** An integer result that does not fit 64 bits. */
export class OverflowError extends ValueError {
  override name = 'OverflowError';
}

/** A file whose contents cannot be read. */
export class ParserError extends SunbearError {
  override name = 'ParserError';
}

/** A file that cannot be opened, read or written. */
export class FileError extends SunbearError {
  override name = 'FileError';
}

/** A statement or a connection that failed in a database. Its `cause` is the driver's error. */
export class DatabaseError extends SunbearError {
  override name = 'DatabaseError';
}

/** A result too large to hold. */
export class MemoryError extends SunbearError {
  override name = 'MemoryError';
}

/** A computation that would block for more than `maxBlockingRows`. */
export class BlockingError extends SunbearError {
  override name = 'BlockingError';
}

/** A query whose signal was aborted. Its `cause` is the signal's reason. */
export class AbortError extends SunbearError {
  override name = 'AbortError';
}
