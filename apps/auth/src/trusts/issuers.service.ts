import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { type listIssuers, MINUTE_MS, type OutputOf } from '@toolbooth/contracts';
import { describeError, LOG, type Logger, Scheduler, SETTINGS } from '@toolbooth/service';
import { createLocalJWKSet, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { fetchKeys } from './discovery.js';

/** How long a key that its issuer has withdrawn still verifies new tokens. */
const REFRESH_INTERVAL_MS = 5 * MINUTE_MS;
/** Anyone can send a token with an unknown key. Such tokens wait for the next fetch, and share it. */
const MIN_FETCH_GAP_MS = 1000;

export interface IssuerKeys {
  /** Undefined while no fetch has ever succeeded. */
  known?: { find: JWTVerifyGetKey; count: number; fetchedAt: Date };
  /** Why the latest fetch failed. */
  error?: string;
}

interface IssuerState {
  keys: IssuerKeys;
  nextFetchAt: number;
  refreshing?: Promise<IssuerKeys>;
}

/** The trusted issuers' keys. The last that were fetched stay in force while an issuer is down, restarts included. */
@Injectable()
export class IssuersService implements OnApplicationBootstrap {
  private readonly states: Map<string, IssuerState>;

  constructor(
    private readonly prisma: Prisma,
    private readonly scheduler: Scheduler,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
    @Inject(LOG) private readonly log: Logger,
  ) {
    this.states = new Map(
      settings.TOOLBOOTH_TRUSTED_ISSUERS.map((issuer) => [issuer, { keys: {}, nextFetchAt: 0 }]),
    );
  }

  onApplicationBootstrap(): void {
    this.scheduler.every('refresh issuers’ keys', REFRESH_INTERVAL_MS, () => this.list());
  }

  /** Undefined for an issuer that is not trusted. */
  keysOf(issuer: string): IssuerKeys | undefined {
    return this.states.get(issuer)?.keys;
  }

  async refresh(issuer: string): Promise<IssuerKeys> {
    const state = this.states.get(issuer);
    if (!state) return {};
    return (state.refreshing ??= this.fetch(issuer, state).finally(() => delete state.refreshing));
  }

  /** Asks each issuer now. */
  async list(): Promise<OutputOf<typeof listIssuers>> {
    const items = [...this.states.keys()].map(async (issuer) => {
      const { known, error = null } = await this.refresh(issuer);
      return { issuer, keys: known?.count ?? 0, fetched_at: known?.fetchedAt.toISOString() ?? null, error };
    });
    return { items: await Promise.all(items), nextCursor: null };
  }

  private async fetch(issuer: string, state: IssuerState): Promise<IssuerKeys> {
    await sleep(Math.max(state.nextFetchAt - Date.now(), 0));
    state.nextFetchAt = Date.now() + MIN_FETCH_GAP_MS;
    const where = { issuer };
    let error: string | undefined;
    const fetched = await fetchKeys(issuer, this.settings).catch((cause: unknown) => {
      error = reasonOf(cause);
      if (error !== state.keys.error)
        this.log.warn({ err: cause, issuer }, 'Could not fetch an issuer’s keys');
    });
    const update = fetched && { jwksJson: JSON.stringify(fetched), fetchedAt: new Date() };
    const row = await (update
      ? this.prisma.issuerKeys.upsert({ where, create: { issuer, ...update }, update })
      : this.prisma.issuerKeys.findUnique({ where }));
    if (!row) return (state.keys = { error });
    const jwks = JSON.parse(row.jwksJson) as JSONWebKeySet;
    const known = { find: createLocalJWKSet(jwks), count: jwks.keys.length, fetchedAt: row.fetchedAt };
    return (state.keys = { known, error });
  }
}

function reasonOf(error: unknown): string {
  const { message, cause } = describeError(error);
  return [message, cause?.message].filter(Boolean).join(' ');
}
