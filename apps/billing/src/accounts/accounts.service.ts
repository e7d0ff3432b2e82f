import { Inject, Injectable } from '@nestjs/common';
import {
  type AuditedOperation,
  type getAccount,
  type getCredits,
  type InputOf,
  type listAccounts,
  type OutputOf,
  type Page,
  setLowBalanceThreshold,
  updateAccount,
} from '@toolbooth/contracts';
import { AuditOutbox } from '@toolbooth/database';
import { pageOf, SETTINGS } from '@toolbooth/service';
import { Clock } from '../clock.js';
import type { Account } from '../generated/client.js';
import { balanceOf, rollAccount } from '../limits/counters.js';
import { periodEndMs } from '../limits/periods.js';
import { NamesService } from '../names/names.service.js';
import { PlansService } from '../plans/plans.service.js';
import { Prisma } from '../prisma.js';
import type { BillingSettings } from '../settings.js';
import { lockAccount, readAccount } from './account-rows.js';

type AccountView = OutputOf<typeof getAccount>;
type CreditsView = OutputOf<typeof getCredits>;

@Injectable()
export class AccountsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly plans: PlansService,
    private readonly names: NamesService,
    private readonly audit: AuditOutbox,
    private readonly clock: Clock,
    @Inject(SETTINGS) private readonly settings: BillingSettings,
  ) {}

  async getCredits(organizationId: string): Promise<CreditsView> {
    return creditsOf(await readAccount(this.prisma, organizationId));
  }

  async get(organizationId: string): Promise<AccountView> {
    return this.toView(await readAccount(this.prisma, organizationId));
  }

  async list({ cursor, limit }: InputOf<typeof listAccounts>['input']): Promise<Page<AccountView>> {
    const accounts = await this.prisma.account.findMany({
      where: { organizationId: { gt: cursor } },
      orderBy: { organizationId: 'asc' },
      take: limit + 1,
    });
    const views = accounts.map((account) => this.toView(account));
    return pageOf(views, limit, (last) => last.organization_id);
  }

  setThreshold(request: InputOf<typeof setLowBalanceThreshold>): Promise<AccountView> {
    const lowBalanceThreshold = request.input.low_balance_threshold;
    return this.change(setLowBalanceThreshold, request, { lowBalanceThreshold });
  }

  async update(request: InputOf<typeof updateAccount>): Promise<AccountView> {
    const { input } = request;
    if (input.plan !== undefined) this.plans.checkExists(input.plan);
    return this.change(updateAccount, request, {
      plan: input.plan,
      byokAllowance: input.byok_allowance,
      monthlyBudget: input.monthly_budget,
      maxCallsInFlight: input.max_calls_in_flight,
    });
  }

  private async change(
    operation: AuditedOperation,
    request: InputOf<typeof updateAccount | typeof setLowBalanceThreshold>,
    data: Partial<Account>,
  ): Promise<AccountView> {
    const organizationId = request.input.organization_id;
    const targetName = await this.names.nameOf(organizationId);
    return this.prisma.$transaction(async (transaction) => {
      const before = this.toView(await lockAccount(transaction, organizationId));
      const after = this.toView(await transaction.account.update({ where: { organizationId }, data }));
      await this.audit.record(transaction, operation, request, { targetName, before, after });
      return after;
    });
  }

  private toView(stored: Account): AccountView {
    const account = rollAccount(stored, this.clock.now());
    const hasStripe = this.settings.TOOLBOOTH_STRIPE_SECRET_KEY !== undefined;
    return {
      organization_id: account.organizationId,
      plan: account.plan,
      ...creditsOf(account),
      monthly_budget: account.monthlyBudget,
      monthly_usage: account.chargedMonth,
      byok_allowance: this.plans.allowanceOf(account),
      byok_usage: account.byokMonth,
      month_resets_at: new Date(periodEndMs('monthly', account.day)).toISOString(),
      low_balance_threshold: account.lowBalanceThreshold,
      max_calls_in_flight: this.plans.callsInFlightOf(account),
      requests_per_minute: this.plans.planOf(account).requests_per_minute,
      purchases_enabled: hasStripe && this.plans.canUseCredits(account),
    };
  }
}

function creditsOf(account: Account): CreditsView {
  return {
    total_credits: account.credited - account.reversed,
    total_usage: account.chargedTotal,
    balance: balanceOf(account),
    held: account.held,
  };
}
