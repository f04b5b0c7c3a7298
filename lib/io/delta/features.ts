// Which tables we may read and write. A table says what it needs, and the rest is refused by name.
import { ParserError } from '../../errors.js';
import { quote } from '../../values/describe.js';
import type { Metadata, Protocol } from './actions.js';
import { type Column, columnsIn, unknownType } from './schema.js';
import { type Snapshot, unsupported } from './snapshot.js';

/** A table that exists, and can be read. */
export interface Table {
  readonly protocol: Protocol;
  readonly metadata: Metadata;
  readonly columns: readonly Column[];
}

/** Whether any column has such a key in its metadata, at any depth. */
const marks = (key: string) => (table: Table) => table.metadata.schemaString.includes(`"${key}`);

const mapsColumns = ({ metadata }: Table): boolean =>
  (metadata.configuration['delta.columnMapping.mode'] ?? 'none').toLowerCase() !== 'none';

/** Features that ask nothing of us unless they are in use, which their test tells. */
const UNLESS_USED: Readonly<Record<string, (table: Table) => boolean>> = {
  columnMapping: mapsColumns,
  invariants: marks('delta.invariants'),
  generatedColumns: marks('delta.generationExpression'),
  identityColumns: marks('delta.identity.'),
  checkConstraints: ({ metadata }) =>
    Object.keys(metadata.configuration).some((key) => key.startsWith('delta.constraints.')),
};

const READ = ['timestampNtz', 'vacuumProtocolCheck', 'columnMapping'];

/** A change feed needs no files of its own for commits that add and remove whole files. */
const WRITTEN = [
  ...READ,
  ...Object.keys(UNLESS_USED),
  'appendOnly',
  'changeDataFeed',
  'domainMetadata',
];

export function tableIn({ root, protocol, metadata }: Snapshot): Table {
  if (!protocol || !metadata)
    throw new ParserError(`${root.name}: its log has no ${protocol ? 'metaData' : 'protocol'}`);
  const { minReaderVersion, readerFeatures = [] } = protocol;
  if (minReaderVersion > 3) throw unsupported(root, `minReaderVersion ${minReaderVersion}`);
  const lacking = readerFeatures.filter((feature) => !READ.includes(feature));
  if (lacking.length > 0) throw unsupported(root, lacking.join(', '));

  const table = { protocol, metadata, columns: columnsIn(metadata.schemaString, root.name) };
  if (mapsColumns(table)) throw unsupported(root, 'columnMapping');
  const provider = metadata.format?.provider ?? 'parquet';
  if (provider !== 'parquet') throw unsupported(root, `of files in the format ${quote(provider)}`);
  for (const column of table.columns) {
    const type = unknownType(column);
    if (type) throw unsupported(root, `of the type ${type}, in column ${quote(column.name)}`);
  }
  const stray = metadata.partitionColumns.find(
    (key) => !table.columns.some(({ name }) => name === key),
  );
  if (stray === undefined) return table;
  throw new ParserError(`${root.name}: the partition column ${quote(stray)} is not in its schema`);
}

export function writableTableIn(snapshot: Snapshot): Table {
  const table = tableIn(snapshot);
  const { minWriterVersion, writerFeatures = [] } = table.protocol;
  const lacking = [
    ...(minWriterVersion > 7 ? [`minWriterVersion ${minWriterVersion}`] : []),
    ...writerFeatures.filter((feature) => !WRITTEN.includes(feature)),
    ...Object.keys(UNLESS_USED).filter((feature) => UNLESS_USED[feature](table)),
  ];
  if (lacking.length > 0) throw unsupported(snapshot.root, lacking.join(', '), 'write');
  return table;
}

/** What each version of the writer's protocol added, from the second on, before features had names. */
const IMPLIED = [
  ['appendOnly', 'invariants'],
  ['checkConstraints'],
  ['changeDataFeed', 'generatedColumns'],
  ['columnMapping'],
  ['identityColumns'],
];

/** The least protocol, from `old` up, for a table with these columns. */
export function protocolFor(columns: readonly Column[], old?: Protocol): Protocol {
  const needs = columns.some(({ type }) => type === 'timestamp_ntz');
  if (!needs || old?.readerFeatures?.includes('timestampNtz'))
    return old ?? { minReaderVersion: 1, minWriterVersion: 2 };
  const { minWriterVersion = 1, readerFeatures, writerFeatures } = old ?? {};
  const written = writerFeatures ?? IMPLIED.slice(0, minWriterVersion - 1).flat();
  const read = readerFeatures ?? written.filter((feature) => READ.includes(feature));
  return {
    minReaderVersion: 3,
    minWriterVersion: 7,
    readerFeatures: [...read, 'timestampNtz'],
    writerFeatures: [...written, 'timestampNtz'],
  };
}
