import { Injectable } from '@nestjs/common';
import {
  type getCurrentKey,
  type InputOf,
  type listSpending,
  minUsd,
  type OutputOf,
  type Spender,
  type SpendingLimit,
} from '@toolbooth/contracts';
import { numberIn, pageOf } from '@toolbooth/service';
import { readAccount } from '../accounts/account-rows.js';
import { Clock } from '../clock.js';
import type { Meter } from '../generated/client.js';
import type { MeterKey } from '../ledger/ledger.repository.js';
import { Prisma } from '../prisma.js';
import { newMeter, rollMeter } from './counters.js';
import { type Limit, limitOf, remainingOf, resetsMsOf, setLimit } from './limits.js';

type Spending = OutputOf<typeof listSpending>['items'][number];

/** What a child key spends is in its parent's figures. */
const listedKinds: Spending['kind'][] = ['key', 'app', 'trust', 'member', 'project'];

@Injectable()
export class LimitsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly clock: Clock,
  ) {}

  async currentKey(caller: Spender): Promise<OutputOf<typeof getCurrentKey>> {
    const { organizationId, kind, id, child } = caller;
    const { plan } = await readAccount(this.prisma, organizationId);
    const shared = await this.readLimit({ organizationId, kind, id }, caller.limit);
    const own = child && (await this.readLimit({ organizationId, kind: 'child', id: child.id }, child.limit));
    const limit = own ?? shared;
    const resetsMs = limit && resetsMsOf(limit);
    return {
      label: caller.label,
      plan,
      project_id: caller.projectId,
      limit: limit?.amountNanoUsd ?? null,
      limit_remaining: limit ? minUsd(remainingOf(limit), remainingOf(shared ?? limit)) : null,
      limit_reset: limit?.reset ?? null,
      limit_resets_at: resetsMs ? new Date(resetsMs).toISOString() : null,
    };
  }

  async listSpending(input: InputOf<typeof listSpending>['input']): Promise<OutputOf<typeof listSpending>> {
    const skip = numberIn(input.cursor) ?? 0;
    const meters = await this.prisma.meter.findMany({
      where: { organizationId: input.organization_id, kind: { in: listedKinds } },
      orderBy: [{ kind: 'asc' }, { id: 'asc' }],
      skip,
      take: input.limit + 1,
    });
    const now = this.clock.now();
    const items = meters.map((meter) => toSpending(rollMeter(meter, now)));
    return pageOf(items, input.limit, () => String(skip + input.limit));
  }

  private async readLimit(where: MeterKey, limit: SpendingLimit | null): Promise<Limit | undefined> {
    if (!limit) return undefined;
    const stored = await this.prisma.meter.findFirst({ where });
    const meter = rollMeter(stored ?? newMeter(where.organizationId, where.kind, where.id), this.clock.now());
    setLimit(meter, limit);
    return limitOf(meter);
  }
}

function toSpending(meter: Meter): Spending {
  return {
    kind: meter.kind as Spending['kind'],
    id: meter.id,
    charged: {
      daily: meter.chargedDay,
      weekly: meter.chargedWeek,
      monthly: meter.chargedMonth,
      total: meter.chargedTotal,
    },
    byok_cost: {
      daily: meter.byokDay,
      weekly: meter.byokWeek,
      monthly: meter.byokMonth,
      total: meter.byokTotal,
    },
    held: meter.held,
  };
}
