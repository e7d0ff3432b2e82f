import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  eraseIn,
  type erasePerson,
  erasingServices,
  type Erasure,
  type ErasureSubjects,
  type InputOf,
  type listErasures,
  MINUTE_MS,
  type OutputOf,
  type Page,
} from '@toolbooth/contracts';
import { Database, Outbox } from '@toolbooth/database';
import { LOG, type Logger, Scheduler } from '@toolbooth/service';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { toPage } from '../storage/rows.js';

const SEND_INTERVAL_MS = 1000;
const MAX_PAUSE_MS = 30_000;
/** How long each pass waits after the one before. Later passes take what was on its way, such as an audit entry. */
const PASS_DELAYS_MS = [0, 10_000, 15 * MINUTE_MS];

export type ErasureResponse = OutputOf<typeof erasePerson>;
type PassRow = Erasure & { subject_id: string; number: number };

/** Asks every service to erase, again and again until all of them have. */
@Injectable()
export class ErasurePassesService implements OnApplicationBootstrap {
  private readonly outbox: Outbox<PassRow>;

  constructor(
    database: Database,
    private readonly prisma: Prisma,
    private readonly bus: Bus,
    private readonly scheduler: Scheduler,
    @Inject(LOG) private readonly log: Logger,
  ) {
    this.outbox = new Outbox(database, {
      table: 'erasure_passes',
      send: (row, deadline) => this.send(row, deadline),
      maxPauseMs: MAX_PAUSE_MS,
    });
  }

  onApplicationBootstrap(): void {
    this.scheduler.every('finish erasures', SEND_INTERVAL_MS, () => this.outbox.sendDue());
  }

  /** Call this in the transaction that deletes the subject. */
  async add<Kind extends keyof ErasureSubjects>(
    { erasurePass }: Transaction,
    subjectId: string,
    kind: Kind,
    subject: ErasureSubjects[Kind],
    number = 0,
  ): Promise<void> {
    const delayMs = PASS_DELAYS_MS[number];
    if (delayMs === undefined) return;
    const dueMs = Date.now() + delayMs;
    await erasurePass.createMany({
      data: {
        id: `${subjectId}:${number}`,
        subjectId,
        kind,
        subject,
        number,
        createdMs: dueMs,
        sendAtMs: dueMs,
      },
      skipDuplicates: true,
    });
  }

  /** Tries the first pass at once, and says how far it came. */
  async begin(subjectId: string, kind: ErasureResponse['kind']): Promise<ErasureResponse> {
    await this.outbox
      .sendDue()
      .catch((error: unknown) => this.log.info({ err: error }, 'An erasure goes on later'));
    const pass = await this.prisma.erasurePass.findFirst({
      where: { subjectId },
      orderBy: { number: 'desc' },
    });
    return toResponse(subjectId, kind, pass?.number ?? PASS_DELAYS_MS.length);
  }

  async list(paging: InputOf<typeof listErasures>['input']): Promise<Page<ErasureResponse>> {
    const passes = await this.prisma.erasurePass.findMany({
      where: { subjectId: { gt: paging.cursor } },
      orderBy: [{ subjectId: 'asc' }, { number: 'desc' }],
      distinct: 'subjectId',
      take: paging.limit + 1,
    });
    const erasures = passes.map(({ subjectId, kind, number }) => toResponse(subjectId, kind, number));
    return toPage(paging, erasures);
  }

  private async send(
    { id, kind, subject, subject_id: subjectId, number }: PassRow,
    deadline: number,
  ): Promise<void> {
    const erasure = { id, kind, subject } as Erasure;
    await Promise.all(
      erasingServices.map((service) => this.bus.request(eraseIn(service), erasure, deadline)),
    );
    await this.add(this.prisma, subjectId, kind, subject, number + 1);
  }
}

function toResponse(id: string, kind: string, passesDone: number): ErasureResponse {
  return { id, kind: kind as ErasureResponse['kind'], status: passesDone === 0 ? 'erasing' : 'erased' };
}
