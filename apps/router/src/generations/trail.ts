import type { Attempt, Failure, NanoUsd } from '@toolbooth/contracts';
import type { FailureKind } from '@toolbooth/providers';

export interface Hold {
  step: number;
  byok: boolean;
  capNanoUsd: NanoUsd;

  lossBudgetSpent: boolean;
}

export interface Trouble {
  provider: string;
  byok: boolean;
  kind: FailureKind;
  message: string;
  retryAfterMs?: number;
  said?: string;
}

/** How far a call has come along its routes. It is plain data, so that a job can carry it between steps. */
export interface Trail {
  hold: Hold | null;
  /** Set while a balance or limit keeps the cap on credits below the tool's. */
  loweredCapNanoUsd: NanoUsd | null;
  /** The ids of routes that were tried, or that no hold could be had for. */
  spent: string[];
  /** Providers that may be running this job already, so that no other key of theirs may start it. */
  barredProviders: string[];
  /** The cap that a route turned out to need, where its provider said so. */
  neededByRoute: Partial<Record<string, NanoUsd>>;
  attempts: Attempt[];
  troubles: Trouble[];
  /** The 402 of a hold that was refused. */
  refusal: Failure | null;
  operatorCostNanoUsd: NanoUsd;
}

export function newTrail(): Trail {
  return {
    hold: null,
    loweredCapNanoUsd: null,
    spent: [],
    barredProviders: [],
    neededByRoute: {},
    attempts: [],
    troubles: [],
    refusal: null,
    operatorCostNanoUsd: 0n,
  };
}
