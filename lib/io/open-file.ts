import * as fs from 'node:fs';
import { promisify } from 'node:util';

/**
 * Like a `FileHandle`, but opened at once. If a worker is terminated while an awaited `open` is under
 * way, Node never closes the descriptor; one that it has been given, it does.
 */
export class OpenFile {
  readonly fd: number;

  constructor(path: string, flags: string, mode?: number) {
    this.fd = fs.openSync(path, flags, mode);
  }

  /** Gives the number of bytes that were written. */
  async write(bytes: Buffer, offset: number, length: number, position: number): Promise<number> {
    return (await promisify(fs.write)(this.fd, bytes, offset, length, position)).bytesWritten;
  }

  truncate(size: number): Promise<void> {
    return promisify(fs.ftruncate)(this.fd, size);
  }

  chmod(mode: number): Promise<void> {
    return promisify(fs.fchmod)(this.fd, mode);
  }

  sync(): Promise<void> {
    return promisify(fs.fsync)(this.fd);
  }

  stat(): Promise<fs.Stats> {
    return promisify(fs.fstat)(this.fd);
  }

  close(): Promise<void> {
    return promisify(fs.close)(this.fd);
  }
}
