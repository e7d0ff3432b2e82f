import { Inject, Injectable } from '@nestjs/common';
import { type NanoUsd, type OperatorConfig, usd } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import type { Account } from '../generated/client.js';
import type { BillingSettings } from '../settings.js';
import { Rate } from './rate.js';

export type Plan = Required<OperatorConfig['plans'][string]>;

export const FREE_PLAN = 'free';
export const FIRST_PAID_PLAN = 'pay_as_you_go';
const DEFAULT_CALLS_IN_FLIGHT = 1000;

const free: Plan = { tools: false, own_keys: false, requests_per_minute: 5, byok_allowance: 0n };
const paid: Plan = { tools: true, own_keys: true, requests_per_minute: 10_000, byok_allowance: usd(25_000) };

/** The operator's fees and plans, and what they come to for one account. */
@Injectable()
export class Terms {
  readonly creditsFee: Rate;
  readonly byokFee: Rate;
  readonly plans: ReadonlyMap<string, Plan>;
  private readonly dailyLoss: NanoUsd;
  private readonly dailyLossShare: Rate;

  constructor(@Inject(SETTINGS) settings: BillingSettings) {
    const { fees, plans } = settings.TOOLBOOTH_CONFIG;
    this.creditsFee = new Rate(fees.credits_percent);
    this.byokFee = new Rate(fees.byok_percent);
    this.plans = new Map(
      Object.entries({ [FREE_PLAN]: {}, [FIRST_PAID_PLAN]: {}, ...plans }).map(([id, changes]) => [
        id,
        { ...(id === FREE_PLAN ? free : paid), ...changes },
      ]),
    );
    this.dailyLoss = settings.TOOLBOOTH_DAILY_LOSS_USD;
    this.dailyLossShare = new Rate(settings.TOOLBOOTH_DAILY_LOSS_PERCENT);
  }

  /** A plan that the operator has since removed allows nothing. */
  planOf(account: Account): Plan {
    return this.plans.get(account.plan) ?? free;
  }

  allowanceOf(account: Account): NanoUsd {
    return account.byokAllowance ?? this.planOf(account).byok_allowance;
  }

  callsInFlightOf(account: Account): number {
    return account.maxCallsInFlight ?? DEFAULT_CALLS_IN_FLIGHT;
  }

  isLossBudgetSpent(account: Account): boolean {
    return account.lossDay > this.dailyLoss + this.dailyLossShare.of(account.chargedDay);
  }
}
