import { Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import ipaddr from 'ipaddr.js';
import { RateLimiterPostgres } from 'rate-limiter-flexible';
import { hashOf } from '../secrets/mint.js';
import { MINUTE_MS } from '../time.js';

/** Offices and hosted apps put many people behind one address, so the limits by network are loose. */
const allowances = {
  guessesAtAccountFromNetwork: { points: 10, minutes: 15 },
  guessesAtAccount: { points: 100, minutes: 60 },
  guessesFromNetwork: { points: 200, minutes: 15 },
  signUpsFromNetwork: { points: 30, minutes: 60 },
  resetRequestsFromNetwork: { points: 30, minutes: 60 },
  resetMailsToAccount: { points: 3, minutes: 60 },
  registrationsFromNetwork: { points: 300, minutes: 10 },
  authorizationsFromNetwork: { points: 1000, minutes: 10 },
  deviceCodesFromNetwork: { points: 200, minutes: 10 },
  documentFetchesFromNetwork: { points: 300, minutes: 10 },
  pollsOfDevice: { points: 20, minutes: 1 },
};
export type Allowance = keyof typeof allowances;

/** One machine can hold a whole IPv6 /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join('.');
}

/** Counters in Postgres, so that every replica sees the same ones. */
@Injectable()
export class Throttles {
  private readonly limiters: Record<Allowance, RateLimiterPostgres>;

  constructor({ pool }: Database) {
    const store = {
      storeClient: pool,
      storeType: 'pool',
      tableName: 'throttles',
      tableCreated: true,
      clearExpiredByTimeout: false,
    };
    this.limiters = Object.fromEntries(
      Object.entries(allowances).map(([keyPrefix, { points, minutes }]) => [
        keyPrefix,
        new RateLimiterPostgres({ ...store, keyPrefix, points, duration: minutes * 60 }),
      ]),
    ) as Record<Allowance, RateLimiterPostgres>;
  }

  /** Counts one use, and tells how long to wait if it was one too many. */
  async count(allowance: Allowance, subject: string): Promise<{ waitMs: number }> {
    const { consumedPoints, msBeforeNext } = await this.limiters[allowance].penalty(hashOf(subject));
    return { waitMs: consumedPoints > allowances[allowance].points ? Math.max(msBeforeNext, 1) : 0 };
  }

  async spend(allowance: Allowance, subject: string): Promise<void> {
    const { waitMs } = await this.count(allowance, subject);
    if (waitMs === 0) return;
    const minutes = Math.ceil(waitMs / MINUTE_MS);
    const message = `Too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`;
    throw new ToolboothError('rate_limit_exceeded', message, { retryAfterMs: waitMs });
  }

  async refund(allowance: Allowance, subject: string): Promise<void> {
    await this.limiters[allowance].reward(hashOf(subject));
  }
}
