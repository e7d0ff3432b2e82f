import { Injectable } from '@nestjs/common';
import { MINUTE_MS, ToolboothError } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import ipaddr from 'ipaddr.js';
import { RateLimiterPostgres } from 'rate-limiter-flexible';
import { hashOf } from '../secrets/secrets.service.js';

/** Offices and hosted apps put many people behind one address, so the limits by network are loose. */
const throttles = {
  guessesAtAccountFromNetwork: { points: 10, minutes: 15 },
  guessesAtAccount: { points: 100, minutes: 60 },
  guessesFromNetwork: { points: 200, minutes: 15 },
  signUpsFromNetwork: { points: 30, minutes: 60 },
  resetRequestsFromNetwork: { points: 30, minutes: 60 },
  resetMailsToAccount: { points: 3, minutes: 60 },
  invitationsFromOrganization: { points: 500, minutes: 60 },
  registrationsFromNetwork: { points: 300, minutes: 10 },
  authorizationsFromNetwork: { points: 1000, minutes: 10 },
  deviceCodesFromNetwork: { points: 200, minutes: 10 },
  documentFetchesFromNetwork: { points: 300, minutes: 10 },
  pollsOfDevice: { points: 20, minutes: 1 },
};
export type Throttle = keyof typeof throttles;

/** One machine can hold a whole IPv6 /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join('.');
}

/** Counters in Postgres, so that every replica sees the same ones. */
@Injectable()
export class ThrottlesService {
  private readonly limiters: Record<Throttle, RateLimiterPostgres>;

  constructor({ pool }: Database) {
    const store = {
      storeClient: pool,
      storeType: 'pool',
      tableName: 'throttles',
      tableCreated: true,
      clearExpiredByTimeout: false,
    };
    this.limiters = Object.fromEntries(
      Object.entries(throttles).map(([keyPrefix, { points, minutes }]) => [
        keyPrefix,
        new RateLimiterPostgres({ ...store, keyPrefix, points, duration: minutes * 60 }),
      ]),
    ) as Record<Throttle, RateLimiterPostgres>;
  }

  /** Counts one use, and tells how long to wait if it was one too many. */
  async count(throttle: Throttle, subject: string): Promise<{ waitMs: number }> {
    const { consumedPoints, msBeforeNext } = await this.limiters[throttle].penalty(hashOf(subject));
    return { waitMs: consumedPoints > throttles[throttle].points ? Math.max(msBeforeNext, 1) : 0 };
  }

  async spend(throttle: Throttle, subject: string): Promise<void> {
    const { waitMs } = await this.count(throttle, subject);
    if (waitMs === 0) return;
    const minutes = Math.ceil(waitMs / MINUTE_MS);
    const message = `Too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`;
    throw new ToolboothError('rate_limit_exceeded', message, { retryAfterMs: waitMs });
  }

  async refund(throttle: Throttle, subject: string): Promise<void> {
    await this.limiters[throttle].reward(hashOf(subject));
  }
}
