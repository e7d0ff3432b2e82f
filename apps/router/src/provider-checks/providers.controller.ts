import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { listProviderHealth, listProviders, type OutputOf } from '@toolbooth/contracts';
import { servesOnCredits, type Supplier, takesOwnKey } from '../registry/offer.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { type CredentialHealth, RouteHealth } from '../routing/route-health.js';

type Listed = OutputOf<typeof listProviders>['items'][number];
type WithHealth = OutputOf<typeof listProviderHealth>['items'][number];

@Controller()
export class ProvidersController {
  constructor(
    private readonly registry: ToolRegistry,
    private readonly health: RouteHealth,
  ) {}

  @Handles(listProviders)
  list(): OutputOf<typeof listProviders> {
    return { items: this.registry.suppliers.map(show), nextCursor: null };
  }

  @Handles(listProviderHealth)
  listHealth(): OutputOf<typeof listProviderHealth> {
    const items = this.registry.suppliers
      .map(show)
      .map((listed) => withHealth(listed, this.health.of(listed.id)));
    return { items, nextCursor: null };
  }
}

function show(supplier: Supplier): Listed {
  const { id, description, adapters } = supplier.provider;
  const tools = adapters.map(({ tool }) => tool.name);
  return {
    id,
    description,
    tools,
    takes_own_key: takesOwnKey(supplier),
    on_credits: servesOnCredits(supplier),
  };
}

function withHealth(listed: Listed, health: CredentialHealth | undefined): WithHealth {
  if (!health) {
    const status = listed.on_credits ? 'unused' : 'not_configured';
    return { ...listed, status, attempts: 0, failures: 0, latency_ms: null, last_failure: null };
  }
  const { attempts, failures, lastFailure, restsUntil } = health;
  const latencies = [...health.latencyMsByTool.values()];
  return {
    ...listed,
    status: restsUntil === 0 ? 'healthy' : 'failing',
    attempts,
    failures,
    latency_ms:
      latencies.length === 0
        ? null
        : Math.round(latencies.reduce((sum, each) => sum + each) / latencies.length),
    last_failure: lastFailure && { kind: lastFailure.kind, at: new Date(lastFailure.at).toISOString() },
  };
}
