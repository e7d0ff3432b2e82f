// Generates the Prisma client of the project in the working folder. It runs before anything is compiled.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const prisma = fileURLToPath(import.meta.resolve('prisma/build/index.js'));
// Generating needs no engine, but Prisma downloads one unless this names an existing file.
const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
execFileSync(process.execPath, [prisma, 'generate', '--no-hints'], { env, stdio: 'inherit' });
