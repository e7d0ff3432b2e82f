import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import {
  canonicalToolName,
  type Failure,
  mayCall,
  type ToolCall,
  toolNotAllowed,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import stableStringify from 'safe-stable-stringify';
import { readArguments } from '../arguments/read-arguments.js';
import { OwnKeys } from '../provider-keys/own-keys.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { planRoutes } from '../routing/plan-routes.js';
import type { Route } from '../routing/route.js';
import { RouteHealth } from '../routing/route-health.js';
import type { RouterSettings } from '../settings.js';
import { failedWith, Generation, type Order } from './generation.js';
import { LedgerClient } from './ledger-client.js';
import { newTrail, type Trail } from './trail.js';

/** How long a caller waits for its failure to be recorded. The release goes on after that. */
const RELEASE_PATIENCE_MS = 4000;

/** The same for two calls that ask for the same thing, however they spell it. */
export function fingerprintOf({
  tool,
  args,
  preferences,
}: Pick<Order, 'tool' | 'args' | 'preferences'>): string {
  const routing = Object.fromEntries(Object.entries(preferences).filter(([, value]) => value !== null));
  return hash('sha256', stableStringify([tool, args, routing]), 'base64url');
}

@Injectable()
export class Generations {
  constructor(
    @Inject(SETTINGS) private readonly settings: RouterSettings,
    private readonly registry: ToolRegistry,
    private readonly ownKeys: OwnKeys,
    private readonly health: RouteHealth,
    private readonly ledger: LedgerClient,
  ) {}

  /** Checks a call. Whatever it refuses has cost nothing and held nothing. */
  open(call: ToolCall): Generation {
    const { generationId, spender, source, idempotencyKey: key, provider: preferences = {} } = call;
    const { definition, descriptor } = this.registry.find(call.tool);
    const tool = canonicalToolName(definition.name);
    if (!mayCall(spender, tool)) throw toolNotAllowed(tool);
    const { args, notes } = readArguments(call.arguments, descriptor.inputSchema, definition.input, {
      keepsBlankText: definition.imported !== undefined,
    });
    const idempotency =
      key === undefined
        ? undefined
        : {
            key,
            fingerprint: fingerprintOf({ tool, args, preferences }),
            unsafeToRepeat: !descriptor.readOnly,
          };
    return this.resume(
      { generationId, spender, tool, args, notes, preferences, source, idempotency },
      newTrail(),
    );
  }

  resume(order: Order, trail: Trail): Generation {
    const tool = this.registry.find(order.tool);
    return new Generation(order, tool, trail, this.ledger, this.settings.TOOLBOOTH_PLATFORM_ID);
  }

  async routesOf({ order, tool }: Generation): Promise<Route[]> {
    const routes = planRoutes({
      tool: order.tool,
      offers: tool.offers,
      args: order.args,
      ownKeys: await this.ownKeys.of(order.spender.organizationId),
      preferences: order.preferences,
      platformId: this.settings.TOOLBOOTH_PLATFORM_ID,
      latencyMsOf: (route) => this.health.latencyMsOf(route),
    });
    return this.health.restingLast(routes, Date.now());
  }

  /** Ends a failed call's hold, if it has one. Should the ledger not hear of it, the hold expires just as free. */
  async release(generation: Generation, failure: Failure, deadline: number): Promise<void> {
    if (!generation.trail.hold) return;
    const released = this.ledger
      .settle(generation.settlement(failedWith(failure)), deadline)
      .catch(() => undefined);
    await Promise.race([released, sleep(RELEASE_PATIENCE_MS, undefined, { ref: false })]);
  }
}
