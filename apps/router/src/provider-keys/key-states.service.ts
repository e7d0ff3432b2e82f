import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { DAY_MS, deliverNotice, type Notice, type ProviderKeyState } from '@toolbooth/contracts';
import { Database, Outbox } from '@toolbooth/database';
import type { FailureKind } from '@toolbooth/providers';
import { LOG, type Logger, Scheduler } from '@toolbooth/service';
import { ulid } from 'ulid';
import type { ProviderKey } from '../generated/client.js';
import type { PrismaTransaction } from '../prisma.js';
import type { OwnKey } from '../routing/route.js';
import { OwnKeys, stateOf } from './own-keys.js';

/** A key whose answers alternate would otherwise cost a write and a webhook for each call. */
const MIN_FAULT_MS = 60_000;
const SEND_INTERVAL_MS = 1000;
const MAX_PAUSE_MS = 60_000;
const NOTICE_LIFETIME_MS = DAY_MS;

type Outcome = 'ok' | FailureKind;

const stateOfOutcome: Partial<Record<Outcome, ProviderKeyState>> = {
  ok: 'working',
  key_rejected: 'rejected',
  quota_spent: 'spent',
};

/** Keeps what providers last said of each own key, and tells its organization's webhooks of a change. */
@Injectable()
export class KeyStatesService implements OnApplicationBootstrap {
  private readonly recording = new Set<string>();
  private readonly notices: Outbox<{ id: string; notice_json: string }>;

  constructor(
    private readonly ownKeys: OwnKeys,
    private readonly scheduler: Scheduler,
    @Inject(LOG) private readonly log: Logger,
    database: Database,
    bus: Bus,
  ) {
    this.notices = new Outbox(database, {
      table: 'notices',
      send: (row, deadline) => bus.request(deliverNotice, JSON.parse(row.notice_json) as Notice, deadline),
      maxPauseMs: MAX_PAUSE_MS,
      lifetimeMs: NOTICE_LIFETIME_MS,
    });
  }

  onApplicationBootstrap(): void {
    this.scheduler.every('send notices', SEND_INTERVAL_MS, () => this.notices.sendDue());
  }

  /** For the path of a call, which does not wait. If the write fails, the key's next call tries again. */
  observe(key: OwnKey, outcome: Outcome): void {
    if ((stateOfOutcome[outcome] ?? key.state) === key.state || this.recording.has(key.id)) return;
    if (key.state !== 'working' && Date.now() - key.stateSince < MIN_FAULT_MS) return;
    this.recording.add(key.id);
    this.record(key, outcome)
      .catch((error: unknown) => this.log.warn({ err: error }, "Could not record a provider key's state"))
      .finally(() => this.recording.delete(key.id));
  }

  async record({ id, organizationId, revision }: OwnKey, outcome: Outcome): Promise<void> {
    const state = stateOfOutcome[outcome];
    if (!state) return;
    await this.ownKeys.change(organizationId, async (transaction) => {
      // An answer to a secret that has since been replaced says nothing of the new one.
      const row = await transaction.providerKey.findFirst({ where: { id, revision } });
      if (row) await this.move(transaction, row, state);
    });
  }

  /** Of replicas that race, one changes the row and sends the notice. */
  async move(transaction: PrismaTransaction, row: ProviderKey, state: ProviderKeyState): Promise<void> {
    const { id, organizationId, provider, name, revision } = row;
    const previousState = stateOf(row).state;
    if (previousState === state) return;
    const now = Date.now();
    const { count } = await transaction.providerKey.updateMany({
      where: { id, revision, state: previousState },
      data: { state, stateSince: new Date(now) },
    });
    if (count === 0) return;
    const notice: Notice = {
      id: ulid(),
      type: 'provider_key.state_changed',
      organizationId,
      createdAt: now,
      providerKeyId: id,
      provider,
      name,
      state,
      previousState,
    };
    await transaction.notice.create({
      data: { id: notice.id, createdMs: now, sendAtMs: now, noticeJson: JSON.stringify(notice) },
    });
  }
}
