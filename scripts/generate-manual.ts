// Rewrites the generated tables of the docs.
import { readFileSync, writeFileSync } from 'node:fs';
import { PAGES, withCurrentTables } from './manual-tables.ts';

for (const page of PAGES) writeFileSync(page, withCurrentTables(readFileSync(page, 'utf8')));
