import type { Sandbox } from '@toolbooth/sandbox';
import { type Environment, StartupError } from '@toolbooth/service';
import { pino } from 'pino';

/** An empty schema marks the database itself, so that the mark survives a backup and restore. */
const MARK = 'toolbooth_sandbox';

/** Refuses to bill simulated calls to real accounts, or real calls to a sandbox's. */
export async function checkSandboxMark(databaseUrl: string, isSandbox: boolean): Promise<void> {
  const { Database } = await import('@toolbooth/database');
  const log = pino({ level: 'warn' }, process.stderr);
  await using database = await Database.open({ url: databaseUrl, schema: 'public', poolSize: 1, log });
  const { rows } = await database.pool.query<{ nspname: string }>('SELECT nspname FROM pg_namespace');
  const has = (schema: string): boolean => rows.some(({ nspname }) => nspname === schema);
  if (has(MARK) === isSandbox) return;
  if (!isSandbox) {
    throw new StartupError(
      'This data belongs to a sandbox. Add --sandbox, or use another --data-dir or DATABASE_URL.',
    );
  }
  if (has('billing')) {
    throw new StartupError(
      'This is real data, which --sandbox never uses. Give it another --data-dir or DATABASE_URL.',
    );
  }
  await database.pool.query(`CREATE SCHEMA ${MARK}`);
}

/** The settings that keep a sandbox from reaching any address that the operator did not set or open. */
export function sandboxEnvironment(sandbox: Sandbox, given: Environment): Environment {
  return {
    ...sandbox.environment,
    TOOLBOOTH_EGRESS_PUBLIC: given.TOOLBOOTH_EGRESS_PUBLIC ?? 'false',
    // A key that is left in the environment must not take real payments for simulated calls.
    ...(!given.TOOLBOOTH_STRIPE_BASE_URL && { TOOLBOOTH_STRIPE_SECRET_KEY: undefined }),
    // A real installation may share this NATS.
    TOOLBOOTH_NATS_NAMESPACE: `${given.TOOLBOOTH_NATS_NAMESPACE ?? 'toolbooth'}-sandbox`,
    NO_PROXY: [given.NO_PROXY, new URL(sandbox.url).host].filter(Boolean).join(','),
  };
}
