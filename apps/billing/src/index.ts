import { Module } from '@nestjs/common';
import { DatabaseModule } from '@toolbooth/database';
import { Chores, type ServiceDefinition } from '@toolbooth/service';
import { AccountsController } from './accounts/accounts.controller.js';
import { ActivityController } from './activity/activity.controller.js';
import { Clock } from './clock.js';
import { Committer } from './commit/committer.js';
import { GroupCommit } from './commit/group-commit.js';
import { LedgerWatch } from './commit/ledger-watch.js';
import { CreditsController } from './credits/credits.controller.js';
import { Housekeeping } from './history/housekeeping.js';
import { VerifyController } from './history/verify.controller.js';
import { HoldsController } from './holds/holds.controller.js';
import { Ledger } from './holds/ledger.js';
import { Replicas } from './holds/replicas.js';
import { LimitsController } from './limits/limits.controller.js';
import { Courier } from './notices/courier.js';
import { Terms } from './plans/terms.js';
import { Prisma } from './prisma.js';
import { Payments } from './purchases/payments.js';
import { PurchasesController } from './purchases/purchases.controller.js';
import { StripeAccount } from './purchases/stripe-account.js';
import { billingSettings } from './settings.js';
import { UsageController } from './usage/usage.controller.js';

const migrations = new URL('../prisma/migrations/', import.meta.url);

@Module({
  imports: [DatabaseModule.owning({ schema: 'billing', migrations, prisma: Prisma })],
  controllers: [
    AccountsController,
    ActivityController,
    CreditsController,
    HoldsController,
    LimitsController,
    PurchasesController,
    UsageController,
    VerifyController,
  ],
  providers: [
    Chores,
    Clock,
    Committer,
    Courier,
    GroupCommit,
    Housekeeping,
    Ledger,
    LedgerWatch,
    Payments,
    Replicas,
    StripeAccount,
    Terms,
  ],
})
class BillingModule {}

export const billing: ServiceDefinition = {
  name: 'billing',
  settings: billingSettings,
  module: BillingModule,
};
