import { hash } from 'node:crypto';
import type { Egress } from '@toolbooth/egress';
import { type AttemptContext, ProviderFailure } from '@toolbooth/providers';
import { LRUCache } from 'lru-cache';
import { isBadRequest } from '../failures.js';
import { inBackground, withDeadline } from '../http/send.js';
import type { Json } from '../json.js';
import { connect, disconnect } from './connect.js';
import { type Connection, type RequestOptions, SessionLost } from './json-rpc.js';
import { type Session, StreamableHttp } from './streamable-http.js';

const MAX_CONNECTIONS = 2000;
const IDLE_MS = 30 * 60_000;
const TOUCH_INTERVAL_MS = 60_000;
/** In the session that is known, and then in a new one. */
const MAX_TRIES = 2;

/** Lets every replica use one session for a caller, since a server may keep state in it. */
export interface SessionStore {
  /** Also marks it as used. */
  get(key: string): Promise<Session | undefined>;
  /** Gives the session that is then stored, which is another replica's if that came first. */
  add(key: string, session: Session): Promise<Session>;
  /** Deletes it unless it was used after `unusedSince`, and says whether it is gone. */
  delete(key: string, session: Session, unusedSince?: Date): Promise<boolean>;
}

/** Sends a request in one caller's session. */
export type Requester = (
  method: string,
  params: Json,
  mirrored?: RequestOptions['mirrored'],
) => Promise<Json>;

interface Entry {
  opening: Promise<Connection>;
  /** The latest, for closing it. */
  headers: Record<string, string>;
  requestsInFlight: number;
  touchedAt: number;
}

/** This replica's connections to MCP servers, one for each owner. */
export class McpSessions {
  private readonly entries = new LRUCache<string, Entry>({
    max: MAX_CONNECTIONS,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    disposeAfter: (entry, key) => this.closeIfUnused(key, entry),
  });

  constructor(private readonly store: SessionStore) {}

  /** `owner` differs for any two callers, accounts and servers. */
  async request(
    { owner, url, headers }: { owner: string; url: URL; headers: Record<string, string> },
    { egress, deadline, signal, onProgress }: AttemptContext & { signal: AbortSignal },
    method: string,
    params: Json,
    mirrored?: RequestOptions['mirrored'],
  ): Promise<Json> {
    const key = hash('sha256', owner, 'base64url');
    // Other calls may be waiting for it, so it does not stop with this one.
    const open = (): Promise<Connection> =>
      withDeadline({ deadline }, (own) => this.open(key, egress, url, { headers, signal: own }));
    const options = { headers, signal, mirrored, onProgress, reserve: egress.reserve };
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      try {
        return await this.use(key, headers, open, (connection) =>
          connection.request(method, params, options),
        );
      } catch (error) {
        if (!(error instanceof SessionLost)) throw error;
      }
    }
    throw new ProviderFailure('request_refused', 'It does not keep its sessions.');
  }

  private async use(
    key: string,
    headers: Record<string, string>,
    open: () => Promise<Connection>,
    work: (connection: Connection) => Promise<Json>,
  ): Promise<Json> {
    const known = this.entries.get(key);
    const entry = known ?? { opening: open(), headers, requestsInFlight: 0, touchedAt: Date.now() };
    if (!known) this.entries.set(key, entry);
    entry.headers = headers;
    entry.requestsInFlight++;
    let connection: Connection | undefined;
    try {
      connection = await entry.opening;
      if (sessionOf(connection) && Date.now() - entry.touchedAt > TOUCH_INTERVAL_MS) {
        entry.touchedAt = Date.now();
        inBackground(() => this.store.get(key));
      }
      return await work(connection);
    } catch (error) {
      const session = connection && sessionOf(connection);
      if (session && error instanceof SessionLost) await this.store.delete(key, session);
      // A server with no session may have been replaced by one of another era, so it is asked afresh.
      const isStale = !connection || error instanceof SessionLost || (!session && isBadRequest(error));
      if (isStale && this.entries.peek(key) === entry) this.entries.delete(key);
      throw error;
    } finally {
      entry.requestsInFlight--;
      this.closeIfUnused(key, entry);
    }
  }

  private async open(key: string, egress: Egress, url: URL, options: RequestOptions): Promise<Connection> {
    const resume = ({ id, protocolVersion }: Session): Connection =>
      new StreamableHttp(egress, url, protocolVersion, id);
    const stored = await this.store.get(key);
    if (stored) return resume(stored);

    const { connection } = await connect(egress, url, options);
    const session = sessionOf(connection);
    const shared = session && (await this.store.add(key, session));
    if (!shared || shared.id === session.id) return connection;
    disconnect(connection, options.headers);
    return resume(shared);
  }

  /** A shared session ends only once no replica has used it for a while. */
  private closeIfUnused(key: string, entry: Entry): void {
    if (entry.requestsInFlight > 0 || this.entries.peek(key) === entry) return;
    inBackground(async () => {
      const connection = await entry.opening;
      const session = sessionOf(connection);
      const unusedSince = new Date(Date.now() - IDLE_MS + TOUCH_INTERVAL_MS);
      if (!session || (await this.store.delete(key, session, unusedSince)))
        disconnect(connection, entry.headers);
    });
  }
}

function sessionOf(connection: Connection): Session | undefined {
  return connection instanceof StreamableHttp ? connection.session : undefined;
}
