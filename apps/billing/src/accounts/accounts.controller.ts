import { Controller, Inject } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  getAccount,
  getCredits,
  type InputOf,
  listAccounts,
  listPlans,
  type OutputOf,
  setLowBalanceThreshold,
  ToolboothError,
  updateAccount,
} from '@toolbooth/contracts';
import { pageOf, SETTINGS } from '@toolbooth/service';
import { Clock } from '../clock.js';
import type { Account } from '../generated/client.js';
import { balanceOf, rollAccount } from '../limits/counters.js';
import { periodEndMs } from '../limits/periods.js';
import { Terms } from '../plans/terms.js';
import { Prisma } from '../prisma.js';
import type { BillingSettings } from '../settings.js';
import { changeAccount, readAccount } from './account-store.js';

type AccountView = OutputOf<typeof getAccount>;

@Controller()
export class AccountsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly terms: Terms,
    private readonly clock: Clock,
    @Inject(SETTINGS) private readonly settings: BillingSettings,
  ) {}

  @Handles(getCredits)
  async credits({ caller }: InputOf<typeof getCredits>): Promise<OutputOf<typeof getCredits>> {
    return creditsOf(await readAccount(this.prisma, caller.organizationId));
  }

  @Handles(getAccount)
  async get({ input }: InputOf<typeof getAccount>): Promise<AccountView> {
    return this.toView(await readAccount(this.prisma, input.organization_id));
  }

  @Handles(setLowBalanceThreshold)
  async setThreshold({ input }: InputOf<typeof setLowBalanceThreshold>): Promise<AccountView> {
    const changes = { lowBalanceThreshold: input.low_balance_threshold };
    return this.toView(await changeAccount(this.prisma, input.organization_id, changes));
  }

  @Handles(updateAccount)
  async update({ input }: InputOf<typeof updateAccount>): Promise<AccountView> {
    const { plan } = input;
    if (plan !== undefined && !this.terms.plans.has(plan)) {
      const message = `There is no plan "${plan}". Choose one of ${[...this.terms.plans.keys()].join(', ')}.`;
      throw new ToolboothError('invalid_request', message, { param: 'plan' });
    }
    const account = await changeAccount(this.prisma, input.organization_id, {
      plan,
      byokAllowance: input.byok_allowance,
      monthlyBudget: input.monthly_budget,
      maxCallsInFlight: input.max_calls_in_flight,
    });
    return this.toView(account);
  }

  @Handles(listAccounts)
  async list({ input }: InputOf<typeof listAccounts>): Promise<OutputOf<typeof listAccounts>> {
    const accounts = await this.prisma.account.findMany({
      where: { organizationId: { gt: input.cursor } },
      orderBy: { organizationId: 'asc' },
      take: input.limit + 1,
    });
    return pageOf(
      accounts,
      input.limit,
      ({ organizationId }) => organizationId,
      (account) => this.toView(account),
    );
  }

  @Handles(listPlans)
  plans(): OutputOf<typeof listPlans> {
    return { items: [...this.terms.plans].map(([id, plan]) => ({ id, ...plan })), nextCursor: null };
  }

  private toView(stored: Account): AccountView {
    const account = rollAccount(stored, this.clock.now());
    return {
      organization_id: account.organizationId,
      plan: account.plan,
      ...creditsOf(account),
      monthly_budget: account.monthlyBudget,
      monthly_usage: account.chargedMonth,
      byok_allowance: this.terms.allowanceOf(account),
      byok_usage: account.byokMonth,
      month_resets_at: new Date(periodEndMs('monthly', account.day)).toISOString(),
      low_balance_threshold: account.lowBalanceThreshold,
      max_calls_in_flight: this.terms.callsInFlightOf(account),
      requests_per_minute: this.terms.planOf(account).requests_per_minute,
      purchases_enabled: this.settings.TOOLBOOTH_STRIPE_SECRET_KEY !== undefined,
    };
  }
}

function creditsOf(account: Account): OutputOf<typeof getCredits> {
  return {
    total_credits: account.credited - account.reversed,
    total_usage: account.chargedTotal,
    balance: balanceOf(account),
    held: account.held,
  };
}
