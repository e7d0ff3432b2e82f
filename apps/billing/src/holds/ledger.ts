import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  type EarlierCall,
  generationTime,
  type GrantedHold,
  type HoldRequest,
  isGenerationId,
  type Settlement,
} from '@toolbooth/contracts';
import { Chores } from '@toolbooth/service';
import { Clock } from '../clock.js';
import { GroupCommit } from '../commit/group-commit.js';
import { DAY_MS } from '../limits/periods.js';
import { Terms } from '../plans/terms.js';
import { Prisma } from '../prisma.js';
import { claimIdOf, place } from './placing.js';
import { expireIfDue, settle, type Settled } from './settling.js';

const EXPIRE_EVERY_MS = 1000;
const EXPIRIES_AT_ONCE = 5000;
/** With this, a hold's record always falls in a month that has a partition. */
const LONGEST_HOLD_MS = 14 * DAY_MS;

/** Holds, settlements and expiries, decided on this replica. */
@Injectable()
export class Ledger implements OnApplicationBootstrap {
  constructor(
    private readonly commits: GroupCommit,
    private readonly terms: Terms,
    private readonly prisma: Prisma,
    private readonly clock: Clock,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('expire holds', EXPIRE_EVERY_MS, () => this.expireHolds());
  }

  hold(request: HoldRequest): Promise<GrantedHold | EarlierCall> {
    if (!this.canBeRecorded(request))
      return Promise.reject(new RangeError('A hold has an impossible id, deadline or cap'));
    const claimId = claimIdOf(request);
    return this.commits.submit({
      organizationId: request.spender.organizationId,
      generationId: request.generationId,
      request,
      claimId,
      decide: (draft) => place(draft, request, claimId, this.terms),
    });
  }

  settle(settlement: Settlement): Promise<Settled> {
    return this.commits.submit({
      organizationId: settlement.organizationId,
      generationId: settlement.generationId,
      request: undefined,
      claimId: null,
      decide: (draft) => settle(draft, settlement, this.terms),
    });
  }

  /** `holds` has no index on the deadline: it is small, and every call would pay for one. */
  async expireHolds(): Promise<void> {
    const due = await this.prisma.hold.findMany({
      where: { deadlineMs: { lte: this.clock.now() } },
      select: { id: true, organizationId: true },
      take: EXPIRIES_AT_ONCE,
    });
    const expiries = due.map(({ id, organizationId }) =>
      this.commits.submit({
        organizationId,
        generationId: id,
        claimId: null,
        decide: (draft) => expireIfDue(draft, id, this.terms),
      }),
    );
    await Promise.all(expiries);
  }

  private canBeRecorded({ generationId, deadline, funding }: HoldRequest): boolean {
    if (!isGenerationId(generationId) || (funding.mode !== 'free' && funding.capNanoUsd < 0n)) return false;
    const startedMs = generationTime(generationId);
    return deadline <= startedMs + LONGEST_HOLD_MS && startedMs <= this.clock.now() + LONGEST_HOLD_MS;
  }
}
