import { Module } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { ApprovalsModule } from './approvals/approvals.module.js';
import { ErasureModule } from './erasure/erasure.module.js';
import { JobsModule } from './jobs/jobs.module.js';
import { Prisma } from './prisma.js';
import { pgBossSchema } from './queues/pg-boss.js';
import { RetentionModule } from './retention/retention.module.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

@Module({
  imports: [
    DatabaseModule.owning({
      schema: 'jobs',
      migrations: new URL('../prisma/migrations/', import.meta.url),
      prisma: Prisma,
      library: pgBossSchema,
      auditOutbox: true,
    }),
    ApprovalsModule,
    ErasureModule,
    JobsModule,
    RetentionModule,
    WebhooksModule,
  ],
})
export class JobsAppModule {}
