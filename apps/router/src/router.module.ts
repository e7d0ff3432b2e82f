import { Global, Module } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { Egress } from '@toolbooth/egress';
import { fromSettings, Sealer } from '@toolbooth/service';
import { CallsModule } from './calls/calls.module.js';
import { ConnectionsModule } from './connections/connections.module.js';
import { JobsModule } from './jobs/jobs.module.js';
import { Prisma } from './prisma.js';
import { providerKeyChanges } from './provider-keys/own-keys.js';
import { ProviderKeysModule } from './provider-keys/provider-keys.module.js';
import { ProvidersModule } from './providers/providers.module.js';
import { RegistryModule } from './registry/registry.module.js';
import { ResultsModule } from './results/results.module.js';
import { SecretsModule } from './secrets/secrets.module.js';
import { SourcesModule } from './sources/sources.module.js';

@Global()
@Module({
  imports: [
    DatabaseModule.owning({
      schema: 'router',
      migrations: new URL('../prisma/migrations/', import.meta.url),
      prisma: Prisma,
      changeFeed: providerKeyChanges,
      auditOutbox: true,
    }),
    CallsModule,
    ConnectionsModule,
    JobsModule,
    ProviderKeysModule,
    ProvidersModule,
    RegistryModule,
    ResultsModule,
    SecretsModule,
    SourcesModule,
  ],
  providers: [fromSettings(Egress), fromSettings(Sealer)],
  exports: [Egress, Sealer],
})
export class RouterModule {}
