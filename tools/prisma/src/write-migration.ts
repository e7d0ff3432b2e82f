import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { createTestDatabase } from '@toolbooth/testing';
import { missingSql, prismaFolderOf } from './schema-diff.js';

const [service, name] = process.argv.slice(2);
if (!service || !name) throw new Error('Usage: npm run migration -- <service> <name>');

const migrations = new URL('migrations/', prismaFolderOf(service));
await mkdir(migrations, { recursive: true });
const scratch = await createTestDatabase();
const sql = await missingSql(service, scratch.url).finally(() => scratch.drop());
if (sql === '') {
  console.log('The migrations already match the schema.');
} else {
  // They are applied in the order of their names, whose numbers can have gaps.
  const last = Math.max(0, ...(await readdir(migrations)).map((folder) => parseInt(folder) || 0));
  const number = String(last + 1).padStart(4, '0');
  const folder = new URL(`${number}_${name}/`, migrations);
  await mkdir(folder);
  await writeFile(new URL('migration.sql', folder), sql);
  console.log(`Wrote ${folder.pathname}migration.sql`);
}
