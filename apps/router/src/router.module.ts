import { Module } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { Egress } from '@toolbooth/egress';
import { Chores, Sealer, SETTINGS } from '@toolbooth/service';
import { Calls } from './calls/calls.js';
import { CallsController } from './calls/calls.controller.js';
import { RouteWalker } from './calls/route-walker.js';
import { Generations } from './generations/generations.js';
import { LedgerClient } from './generations/ledger-client.js';
import { JobEntrance } from './jobs/job-entrance.js';
import { JobSteps } from './jobs/job-steps.js';
import { JobStepsController } from './jobs/job-steps.controller.js';
import { Launches } from './jobs/launches.js';
import { ProviderJobs } from './jobs/provider-jobs.js';
import { Prisma } from './prisma.js';
import { ProvidersController } from './provider-checks/providers.controller.js';
import { OwnKeys } from './provider-keys/own-keys.js';
import { ProviderKeysController } from './provider-keys/provider-keys.controller.js';
import { RegistryController } from './registry/registry.controller.js';
import { ToolRegistry } from './registry/tool-registry.js';
import { ResultStore } from './results/result-store.js';
import { ResultsController } from './results/results.controller.js';
import { AttemptWatch } from './routing/attempt-watch.js';
import { RouteHealth } from './routing/route-health.js';
import type { RouterSettings } from './settings.js';
import { ConfiguredSources } from './sources/configured-sources.js';
import { LoadedSources } from './sources/loaded-sources.js';
import { SourceRefresher } from './sources/source-refresher.js';
import { SourcesController } from './sources/sources.controller.js';

@Module({
  imports: [
    DatabaseModule.owning({
      schema: 'router',
      migrations: new URL('../prisma/migrations/', import.meta.url),
      prisma: Prisma,
    }),
  ],
  controllers: [
    CallsController,
    RegistryController,
    ProviderKeysController,
    ProvidersController,
    ResultsController,
    JobStepsController,
    SourcesController,
  ],
  providers: [
    { provide: Egress, inject: [SETTINGS], useFactory: (settings: RouterSettings) => new Egress(settings) },
    { provide: Sealer, inject: [SETTINGS], useFactory: (settings: RouterSettings) => new Sealer(settings) },
    ToolRegistry,
    OwnKeys,
    AttemptWatch,
    RouteHealth,
    LedgerClient,
    Generations,
    ResultStore,
    RouteWalker,
    Calls,
    JobEntrance,
    ProviderJobs,
    Launches,
    JobSteps,
    Chores,
    LoadedSources,
    SourceRefresher,
    ConfiguredSources,
  ],
})
export class RouterModule {
  constructor(private readonly egress: Egress) {}

  onApplicationShutdown(): Promise<void> {
    return this.egress.close();
  }
}
