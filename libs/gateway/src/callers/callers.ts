import { Injectable } from '@nestjs/common';
import { Bus, FollowedCache, type Loaded, unavailable } from '@toolbooth/bus';
import {
  type Caller,
  callerChanges,
  type Credential,
  hasCode,
  resolveCaller,
  type ResolvedCaller,
  statusOfCode,
  ToolboothError,
} from '@toolbooth/contracts';
import { LRUCache } from 'lru-cache';

const CALLERS_KEPT = 50_000;
const REFUSALS_KEPT = 1000;
/** Short enough that enabling a key is in force as soon as any other change. */
const REFUSAL_LIFETIME_MS = 1000;
const RESOLVE_TIMEOUT_MS = 4000;

/** Turns credentials into callers, asking `auth` only for those that are new or have changed. */
@Injectable()
export class Callers {
  private readonly known: FollowedCache<ResolvedCaller>;
  private readonly refused = new LRUCache<string, ToolboothError>({
    max: REFUSALS_KEPT,
    ttl: REFUSAL_LIFETIME_MS,
  });

  constructor(private readonly bus: Bus) {
    this.known = new FollowedCache(bus, callerChanges, CALLERS_KEPT);
  }

  async resolve(credential: Credential): Promise<Caller> {
    const key = cacheKeyOf(credential);
    const { caller, expiresAt } = await this.known.get(key, () => this.ask(credential, key));
    // Only `auth` knows how to word a credential's end.
    return expiresAt === null || expiresAt > Date.now()
      ? caller
      : (await this.ask(credential, key)).value.caller;
  }

  private async ask(credential: Credential, key: string): Promise<Loaded<ResolvedCaller>> {
    const refusal = this.refused.get(key);
    if (refusal) throw refusal;
    try {
      const value = await this.bus.request(resolveCaller, credential, Date.now() + RESOLVE_TIMEOUT_MS);
      return { value, topics: value.topics };
    } catch (error) {
      if (error instanceof ToolboothError && statusOfCode[error.code] === 401) this.refused.set(key, error);
      // No call has begun, so its outcome is known: nothing happened.
      throw hasCode(error, 'outcome_unknown') ? unavailable() : error;
    }
  }
}

function cacheKeyOf(credential: Credential): string {
  const scope = credential.kind === 'bearer' ? credential.audience : `session ${credential.projectId ?? ''}`;
  return `${scope}\n${credential.secret}`;
}
