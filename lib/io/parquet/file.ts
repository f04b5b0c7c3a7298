// One Parquet file, as its footer describes it. Nothing else of it is read here.
import type { Summary } from '../../algebra/conditions.js';
import type { ParquetChunk } from '../../engine/parquet-source.js';
import { ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import type { TimeUnit } from '../../values/time-unit.js';
import type { Content } from '../content.js';
import { Input } from '../input.js';
import { type Field as ArrowField, schemaOfMessage } from '../ipc/schema.js';
import { PANDAS_KEY, PandasMetadata } from '../pandas-metadata.js';
import { columnsOf, type FileColumn } from './columns.js';
import { elementsIn } from './elements.js';
import { summaryIn } from './statistics.js';
import { expected, Struct } from './thrift.js';

const MAGIC = 'PAR1';
/** The footer's size, and the magic again. */
const TAIL_BYTES = 8;
const LONGEST_FOOTER = 2 ** 28;

/** Runs of one value take almost no room, so a small file could claim any length. */
const mostRowsIn = (bytes: number): number => Math.min(2 ** 27 + 2 ** 16 * bytes, 2 ** 36);

/** By their numbers. The fourth is LZO. */
const CODECS = ['none', 'snappy', 'gzip', undefined, 'brotli', 'lz4_hadoop', 'zstd', 'lz4_block'];

/** These left the dictionary's header out of a chunk's size. */
const SHORT_CHUNKS = /^parquet-mr( version 1\.([01]\.|2\.[0-8]\b)|$)/;
const DICTIONARY_HEADER_BYTES = 100;

/** One leaf of the schema, in one row group. */
export interface Chunk {
  readonly offset: number;
  readonly size: number;
  readonly codec: number;
  readonly values: number;
  /** Roughly the memory that its cells take. */
  readonly bytes: number;
  readonly statistics: Struct | undefined;
}

export interface RowGroup {
  readonly rows: number;
  readonly chunks: readonly Chunk[];
}

function footerIn(size: number, at: (offset: number, count: number) => Buffer) {
  const tail = size >= MAGIC.length + TAIL_BYTES ? at(size - TAIL_BYTES, TAIL_BYTES) : undefined;
  const magic = tail?.toString('latin1', 4);
  if (magic === 'PARE') throw new ParserError('encrypted Parquet cannot be read');
  if (!tail || magic !== MAGIC)
    throw expected(`it to end in '${MAGIC}'. It is not Parquet, or has been cut short`);
  const length = tail.readUInt32LE();
  const dataEnd = size - TAIL_BYTES - length;
  if (dataEnd < MAGIC.length || length > LONGEST_FOOTER)
    throw expected(`a footer within the file and of at most 256 MB, found one of ${length} bytes`);
  return { footer: Struct.parse(at(dataEnd, length)), dataEnd };
}

/** Arrow's schema only adds to Parquet's, so one that cannot be read is as good as none. */
function arrowFieldsIn(base64: string | undefined): readonly ArrowField[] {
  try {
    return base64 ? schemaOfMessage(Buffer.from(base64, 'base64')).fields : [];
  } catch (error) {
    if (error instanceof ParserError) return [];
    throw error;
  }
}

export class ParquetFile {
  readonly content: Content;
  readonly input: Input;
  readonly columns: readonly FileColumn[];
  readonly groups: readonly RowGroup[];
  readonly length: number;
  readonly metadata: ReadonlyMap<string, string>;
  /** The program that wrote it. */
  readonly writer: string;

  readonly #orders: readonly Struct[];
  #pandas: PandasMetadata | undefined;

  /** @param int96Unit What the timestamps of Impala, Hive and Spark are counted in. */
  constructor(content: Content, int96Unit: TimeUnit = 'ns') {
    this.content = content;
    this.input = new Input(content);
    try {
      const { footer, dataEnd } = this.input.inspect((at) => footerIn(content.size, at));
      const pairs = footer.structs(5);
      this.metadata = new Map(pairs.map((pair) => [pair.text(1) ?? '', pair.text(2) ?? '']));
      this.writer = footer.text(6) ?? '';
      this.#orders = footer.structs(7);
      const arrowFields = arrowFieldsIn(this.metadata.get('ARROW:schema'));
      const hints = { int96Unit, keepsSeconds: this.writer.startsWith('sunbear') };
      this.columns = columnsOf(elementsIn(footer.structs(2)), arrowFields, hints);
      this.groups = footer.structs(4).map((group) => this.#groupIn(group, dataEnd));
      this.length = this.groups.reduce((sum, { rows }) => sum + rows, 0);
      // Some writers leave the total at 0.
      if (this.length < footer.count(3, 'a number of rows'))
        throw expected('row groups with as many rows as the file declares');
      if (this.length > mostRowsIn(content.size))
        throw expected(
          `at most ${mostRowsIn(content.size)} rows in a file of this size, found ${this.length}`,
        );
    } catch (error) {
      if (!(error instanceof ParserError)) throw error;
      throw new ParserError(`${content.name}: ${error.message}`);
    }
  }

  get pandas(): PandasMetadata {
    this.#pandas ??= new PandasMetadata(this.metadata.get(PANDAS_KEY));
    return this.#pandas;
  }

  #groupIn(group: Struct, dataEnd: number): RowGroup {
    const rows = group.count(3, 'a number of rows in each row group');
    const listed = group.structs(1);
    const slack = SHORT_CHUNKS.test(this.writer) ? DICTIONARY_HEADER_BYTES : 0;
    const chunks = this.columns.flatMap(({ name, leaves, shape }) =>
      leaves.map((leaf): Chunk => {
        const lacks = (what: string): ParserError => expected(`${what} for column ${quote(name)}`);
        const chunk = listed[leaf]?.struct(3);
        if (listed[leaf]?.struct(8)) throw new ParserError('encrypted Parquet cannot be read');
        if (!chunk || listed[leaf].text(1)) throw lacks('each row group to have data in this file');
        const values = chunk.count(5, 'a number of values');
        if (shape.length === 1 ? values !== rows : values < rows)
          throw lacks('a value in each row');
        const offset = Math.min(...[9, 11].map((id) => chunk.integer(id) || Infinity));
        const size = chunk.count(7, 'a size in bytes');
        const isWithin = offset >= MAGIC.length && offset + size <= dataEnd;
        if (!isWithin && rows > 0) throw lacks('data within the file');
        return {
          offset: isWithin ? offset : 0,
          size: isWithin ? Math.min(size + slack, dataEnd - offset) : 0,
          codec: chunk.count(4, 'a codec'),
          values,
          bytes: Math.max(chunk.integer(6) ?? 0, (shape.length === 1 ? 8 : 24) * values),
          statistics: chunk.struct(12),
        };
      }),
    );
    if (chunks.length !== listed.length) throw expected("row groups with the schema's columns");
    return { rows, chunks };
  }

  /** Where a column's pages are in a row group. */
  locate({ chunks }: RowGroup, { name, leaves }: FileColumn): ParquetChunk[] {
    return leaves.map((leaf) => {
      const { offset, size, codec, values } = chunks[leaf];
      if (CODECS[codec]) return [offset, size, CODECS[codec], values];
      const found = codec === 3 ? 'LZO' : `codec number ${codec}`;
      throw new ParserError(
        `${this.content.name}, column ${quote(name)}: expected snappy, gzip, brotli, zstd or LZ4, found ${found}`,
      );
    });
  }

  summary({ chunks, rows }: RowGroup, column: FileColumn): Summary | undefined {
    const [leaf] = column.leaves;
    return summaryIn(chunks[leaf].statistics, this.#orders[leaf], column, rows);
  }
}
