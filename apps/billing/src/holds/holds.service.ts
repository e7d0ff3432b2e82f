import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  DAY_MS,
  type EarlierCall,
  generationTime,
  type GrantedHold,
  type HoldRequest,
  isGenerationId,
  type KeyedRequest,
  type Settlement,
} from '@toolbooth/contracts';
import { Scheduler } from '@toolbooth/service';
import { Clock } from '../clock.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { PlansService } from '../plans/plans.service.js';
import { Prisma } from '../prisma.js';
import { claimIdOf, earlierCall, isRepeatOf, payerOf, place } from './place-hold.js';
import { expireIfDue, settle, type Settled } from './settle-hold.js';

const EXPIRY_INTERVAL_MS = 1000;
const EXPIRY_BATCH_SIZE = 5000;
/** Short enough that a hold's entry always falls in a month that has a partition. */
const MAX_HOLD_MS = 14 * DAY_MS;

/** Holds, settlements and expiries, decided on this replica. */
@Injectable()
export class HoldsService implements OnApplicationBootstrap {
  constructor(
    private readonly ledger: LedgerService,
    private readonly plans: PlansService,
    private readonly prisma: Prisma,
    private readonly clock: Clock,
    private readonly scheduler: Scheduler,
  ) {}

  onApplicationBootstrap(): void {
    this.scheduler.every('expire holds', EXPIRY_INTERVAL_MS, () => this.expireHolds());
  }

  hold(request: HoldRequest): Promise<GrantedHold | EarlierCall> {
    if (!this.canBeRecorded(request))
      return Promise.reject(new RangeError('A hold has an impossible id, deadline or cap'));
    const claimId = claimIdOf(request);
    return this.ledger.submit({
      organizationId: request.spender.organizationId,
      generationId: request.generationId,
      hold: { payer: payerOf(request), isFirstStep: request.step === 1, claimId },
      decide: (changes) => place(changes, request, claimId, this.plans),
    });
  }

  async findEarlierCall(request: KeyedRequest): Promise<EarlierCall | undefined> {
    const claimId = claimIdOf(request);
    const claim = claimId && (await this.prisma.claim.findUnique({ where: { id: claimId } }));
    if (!claim || !isRepeatOf(claim, request, this.clock.now())) return undefined;
    const where = { organizationId: request.spender.organizationId, id: claim.generationId };
    return earlierCall(claim.generationId, await this.prisma.entry.findFirst({ where }));
  }

  settle(settlement: Settlement): Promise<Settled> {
    return this.ledger.submit({
      organizationId: settlement.organizationId,
      generationId: settlement.generationId,
      hold: undefined,
      detailsLength: (settlement.argumentsJson?.length ?? 0) + (settlement.resultJson?.length ?? 0),
      decide: (changes) => settle(changes, settlement, this.plans),
    });
  }

  /** `holds` has no index on the deadline: it is small, and every call would pay for one. */
  async expireHolds(): Promise<void> {
    const due = await this.prisma.hold.findMany({
      where: { deadlineMs: { lte: this.clock.now() } },
      select: { id: true, organizationId: true },
      take: EXPIRY_BATCH_SIZE,
    });
    const expiries = due.map(({ id, organizationId }) =>
      this.ledger.submit({
        organizationId,
        generationId: id,
        hold: undefined,
        decide: (changes) => expireIfDue(changes, id, this.plans),
      }),
    );
    await Promise.all(expiries);
  }

  private canBeRecorded({ generationId, deadline, funding }: HoldRequest): boolean {
    if (!isGenerationId(generationId) || (funding.mode !== 'free' && funding.capNanoUsd < 0n)) return false;
    const startedMs = generationTime(generationId);
    return deadline <= startedMs + MAX_HOLD_MS && startedMs <= this.clock.now() + MAX_HOLD_MS;
  }
}
