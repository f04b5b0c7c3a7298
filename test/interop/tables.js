// @ts-check
// For check_tables.py: copies a Delta table, a data set or a Parquet file as another of those.
import * as sb from 'sunbear';

const [reader, source, writer, destination, options] = process.argv.slice(2);
const frame = reader === 'delta' ? sb.readDelta(source) : sb.readParquet(source);
await frame[writer === 'delta' ? 'toDelta' : 'toParquet'](destination, JSON.parse(options));
