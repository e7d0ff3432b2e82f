import type { ConnectionOptions } from 'node:tls';
import { StartupError } from '@toolbooth/service';
import type pg from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';

type Tls = ConnectionOptions | false;

interface DatabaseAddress {
  /** One for each host of the URL. */
  servers: pg.ClientConfig[];
  /** What `sslmode` allows, in the order to try. */
  tlsChoices: Tls[];
  /** Set if the URL asks for TLS in a mode that does not prove who the server is. */
  warning?: string;
}

/** Reads a Postgres URL as libpq does: with any number of hosts, and with its meanings of `sslmode`. */
export function parseDatabaseUrl(url: string, defaultSslMode?: string): DatabaseAddress {
  const [, start = '', hosts = '', path = '', query = ''] =
    /^(\w+:\/\/(?:[^/?]*@)?)([^/?]*)([^?]*)\??(.*)$/.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const rootCert = parameters.get('sslrootcert');
  const asksForTls = rootCert ?? parameters.get('sslcert') ?? /^(true|1)$/.exec(parameters.get('ssl') ?? '');
  const mode = parameters.get('sslmode') ?? (asksForTls ? 'verify-full' : defaultSslMode);
  for (const name of ['sslmode', 'ssl', 'uselibpqcompat']) parameters.delete(name);
  if (rootCert === 'system') parameters.delete('sslrootcert');

  const servers = hosts
    .split(',')
    .map((host) => parseIntoClientConfig(`${start}${host}${path}?${parameters.toString()}`));
  const files = typeof servers[0]?.ssl === 'object' ? servers[0].ssl : {};
  const tlsChoices = tlsChoicesOf(mode ?? 'prefer', files, rootCert === 'system');
  const isWeak = tlsChoices.some(
    (tls) => !tls || tls.rejectUnauthorized === false || tls.checkServerIdentity,
  );
  return {
    servers,
    tlsChoices,
    ...(isWeak &&
      mode &&
      !['disable', 'no-verify'].includes(mode) && {
        warning: `DATABASE_URL: sslmode=${mode} does not prove who the server is. Use sslmode=verify-full, which is what 0.1.0 took it to mean.`,
      }),
  };
}

function tlsChoicesOf(mode: string, files: ConnectionOptions, trustsSystem: boolean): Tls[] {
  const unverified = { ...files, rejectUnauthorized: false };
  // A public authority signs for anyone, so without an authority of the operator's the name is checked too.
  const verifiedCa = files.ca ? { ...files, checkServerIdentity: () => undefined } : files;
  const encrypted = files.ca || trustsSystem ? verifiedCa : unverified;
  const choices: Partial<Record<string, Tls[]>> = {
    disable: [false],
    allow: [false, encrypted],
    prefer: [encrypted, false],
    require: [encrypted],
    'verify-ca': [verifiedCa],
    'verify-full': [files],
    'no-verify': [unverified],
  };
  const chosen = choices[mode];
  if (chosen) return chosen;
  throw new StartupError(`DATABASE_URL: sslmode must be one of ${Object.keys(choices).join(', ')}`);
}
