import type { Egress } from '@toolbooth/egress';
import { httpStatusOf, isBadRequest } from '../failures.js';
import { inBackground, withDeadline } from '../http/send.js';
import { type Json, toRecord } from '../json.js';
import { HttpSse } from './http-sse.js';
import type { Connection, RequestOptions } from './json-rpc.js';
import { clientInfo, MODERN_VERSION, StreamableHttp } from './streamable-http.js';

const LEGACY_VERSION = '2025-11-25';
/** Some older servers never answer a method that they do not know. */
const DISCOVER_TIMEOUT_MS = 5000;

export interface Connected {
  connection: Connection;
  capabilities: Json;
}

/** Speaks whichever transport and era the server does, the newest first. */
export async function connect(egress: Egress, url: URL, options: RequestOptions): Promise<Connected> {
  const modern = await discover(new StreamableHttp(egress, url, MODERN_VERSION), options);
  if (modern) return modern;
  try {
    return await initialize(new StreamableHttp(egress, url), options);
  } catch (error) {
    if (!isBadRequest(error)) throw error;
    const stream = await HttpSse.open(egress, url, options).catch((sseError: unknown) => {
      // If it has no stream either, its answer to the POST says more.
      throw httpStatusOf(sseError) ? error : sseError;
    });
    return initialize(stream, options);
  }
}

/** Ends a session in the background. A server that does not hear of it lets the session expire. */
export function disconnect(connection: Connection, headers: Record<string, string>): void {
  inBackground((signal) => connection.close({ headers, signal }));
}

async function discover(connection: Connection, options: RequestOptions): Promise<Connected | undefined> {
  const limit = { deadline: Date.now() + DISCOVER_TIMEOUT_MS, signal: options.signal };
  // An older server refuses this in its own way, and any other failure shows again at `initialize`.
  const found = await withDeadline(limit, (signal) =>
    connection.request('server/discover', {}, { ...options, signal }),
  ).catch(() => undefined);
  const versions = found?.supportedVersions;
  return found && Array.isArray(versions) && versions.includes(MODERN_VERSION)
    ? toConnected(connection, found)
    : undefined;
}

async function initialize(connection: Connection, options: RequestOptions): Promise<Connected> {
  try {
    const params = { protocolVersion: LEGACY_VERSION, capabilities: {}, clientInfo };
    const result = await connection.request('initialize', params, options);
    await connection.post({ method: 'notifications/initialized' }, options);
    return toConnected(connection, result);
  } catch (error) {
    disconnect(connection, options.headers);
    throw error;
  }
}

function toConnected(connection: Connection, { capabilities }: Json): Connected {
  return { connection, capabilities: toRecord(capabilities) };
}
