import { readFileSync } from 'node:fs';

/** What record.py wrote. */
export const recorded = JSON.parse(readFileSync(new URL('recorded.json', import.meta.url), 'utf8'));
