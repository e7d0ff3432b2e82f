import { Injectable } from '@nestjs/common';
import type { FailureKind, ProviderFailure } from '@toolbooth/providers';
import { LRUCache } from 'lru-cache';
import { AttemptWatch } from './attempt-watch.js';
import type { Route } from './route.js';

const FAILURES_BEFORE_REST = 3;
const FIRST_REST_MS = 5000;
const LONGEST_REST_MS = 60_000;
const NEWEST_LATENCY_WEIGHT = 0.2;
const MAX_CREDENTIALS = 50_000;

const faultsOfTheRoute = new Set<FailureKind>([
  'key_rejected',
  'quota_spent',
  'rate_limited',
  'provider_error',
  'timeout',
  'unreadable_answer',
]);

export interface CredentialHealth {
  attempts: number;
  failures: number;
  failuresInARow: number;
  restMs: number;
  /** Zero while the breaker is closed. */
  restsUntil: number;
  lastFailure: { kind: FailureKind; at: number } | null;
  latencyMsByTool: Map<string, number>;
}

/** A circuit breaker and a latency for each credential, so that one organization's key never affects another's. */
@Injectable()
export class RouteHealth {
  private readonly credentials = new LRUCache<string, CredentialHealth>({ max: MAX_CREDENTIALS });

  constructor(private readonly watch: AttemptWatch) {}

  of(routeId: string): CredentialHealth | undefined {
    return this.credentials.peek(routeId);
  }

  latencyMsOf(route: Route): number | undefined {
    return this.of(route.id)?.latencyMsByTool.get(route.offer.adapter.tool.name);
  }

  /** Resting routes go last rather than away: a call that nothing else can serve loses nothing by trying them. */
  restingLast(routes: Route[], now: number): Route[] {
    const resting = routes.filter(({ id }) => (this.of(id)?.restsUntil ?? 0) > now);
    return resting.length === 0
      ? routes
      : [...routes.filter((route) => !resting.includes(route)), ...resting];
  }

  /** The first attempt after a rest is the probe. Other calls keep away until it is answered. */
  began(route: Route, now: number): void {
    const health = this.healthOf(route);
    health.attempts++;
    if (health.restsUntil === 0 || health.restsUntil > now) return;
    health.restMs = Math.min(health.restMs * 2, LONGEST_REST_MS);
    health.restsUntil = now + health.restMs;
  }

  succeeded(route: Route, latencyMs: number): void {
    this.watch.answered(route, latencyMs);
    const health = this.closeBreaker(route);
    const tool = route.offer.adapter.tool.name;
    const usual = health.latencyMsByTool.get(tool) ?? latencyMs;
    health.latencyMsByTool.set(tool, usual + (latencyMs - usual) * NEWEST_LATENCY_WEIGHT);
  }

  failed(route: Route, { kind, details }: ProviderFailure, now: number): void {
    this.watch.count(route, kind);
    if (!faultsOfTheRoute.has(kind)) {
      this.closeBreaker(route);
      return;
    }
    const health = this.healthOf(route);
    health.failures++;
    health.lastFailure = { kind, at: now };
    if (++health.failuresInARow < FAILURES_BEFORE_REST) return;
    if (health.restsUntil === 0) this.watch.rested(route, kind);
    health.restsUntil = now + Math.min(Math.max(health.restMs, details.retryAfterMs ?? 0), LONGEST_REST_MS);
  }

  private closeBreaker(route: Route): CredentialHealth {
    const health = this.healthOf(route);
    health.failuresInARow = 0;
    health.restMs = FIRST_REST_MS;
    health.restsUntil = 0;
    return health;
  }

  private healthOf({ id }: Route): CredentialHealth {
    let health = this.credentials.get(id);
    if (!health) {
      health = {
        attempts: 0,
        failures: 0,
        failuresInARow: 0,
        restMs: FIRST_REST_MS,
        restsUntil: 0,
        lastFailure: null,
        latencyMsByTool: new Map(),
      };
      this.credentials.set(id, health);
    }
    return health;
  }
}
