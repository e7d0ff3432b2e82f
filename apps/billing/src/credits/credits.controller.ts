import { randomUUID } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  grantCredits,
  type InputOf,
  listCreditHistory,
  type OutputOf,
  ToolboothError,
} from '@toolbooth/contracts';
import { numberIn, pageOf } from '@toolbooth/service';
import { Clock } from '../clock.js';
import type { CreditEntry } from '../generated/client.js';
import { keyReused } from '../holds/refusals.js';
import { Prisma } from '../prisma.js';
import { stableId } from '../stable-id.js';
import { postCredit } from './posting.js';

type CreditView = OutputOf<typeof grantCredits>;

@Controller()
export class CreditsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly clock: Clock,
  ) {}

  @Handles(grantCredits)
  async grant({ input, idempotencyKey }: InputOf<typeof grantCredits>): Promise<CreditView> {
    const { organization_id: organizationId, amount, reason = null } = input;
    const id = stableId('cred', organizationId, idempotencyKey ?? randomUUID());
    const entry = await this.prisma.$transaction((transaction) =>
      postCredit(transaction, { id, organizationId, kind: 'grant', amount, reason }, this.clock.now()),
    );
    if (entry.amount !== amount || entry.reason !== reason) throw ToolboothError.from(keyReused);
    return toView(entry);
  }

  @Handles(listCreditHistory)
  async history({ input }: InputOf<typeof listCreditHistory>): Promise<OutputOf<typeof listCreditHistory>> {
    const entries = await this.prisma.creditEntry.findMany({
      where: { organizationId: input.organization_id, accountVersion: { lt: numberIn(input.cursor) } },
      orderBy: { accountVersion: 'desc' },
      take: input.limit + 1,
    });
    return pageOf(entries, input.limit, ({ accountVersion }) => String(accountVersion), toView);
  }
}

function toView({ id, createdAt, kind, amount, reason, balance }: CreditEntry): CreditView {
  return { id, created_at: createdAt.toISOString(), kind, amount, reason, balance };
}
