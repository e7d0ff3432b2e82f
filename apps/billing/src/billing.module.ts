import { Module } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { AccountsModule } from './accounts/accounts.module.js';
import { ActivityModule } from './activity/activity.module.js';
import { ClockModule } from './clock.js';
import { CreditsModule } from './credits/credits.module.js';
import { ErasureModule } from './erasure/erasure.module.js';
import { HoldsModule } from './holds/holds.module.js';
import { LimitsModule } from './limits/limits.module.js';
import { NoticesModule } from './notices/notices.module.js';
import { PlansModule } from './plans/plans.module.js';
import { Prisma } from './prisma.js';
import { PurchasesModule } from './purchases/purchases.module.js';
import { RetentionModule } from './retention/retention.module.js';
import { UsageModule } from './usage/usage.module.js';
import { VerificationModule } from './verification/verification.module.js';

const migrations = new URL('../prisma/migrations/', import.meta.url);

@Module({
  imports: [
    DatabaseModule.owning({ schema: 'billing', migrations, prisma: Prisma, auditOutbox: true }),
    ClockModule,
    AccountsModule,
    ActivityModule,
    CreditsModule,
    ErasureModule,
    HoldsModule,
    LimitsModule,
    NoticesModule,
    PlansModule,
    PurchasesModule,
    RetentionModule,
    UsageModule,
    VerificationModule,
  ],
})
export class BillingModule {}
