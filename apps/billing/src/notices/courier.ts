import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { deliverNotice, type NoticeDetails } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { Chores } from '@toolbooth/service';
import { Clock } from '../clock.js';
import { queryModels } from '../commit/rows.js';
import type { Notice } from '../generated/client.js';
import { DAY_MS } from '../limits/periods.js';

const SEND_EVERY_MS = 1000;
const NOTICES_AT_ONCE = 200;
const ANSWER_WITHIN_MS = 3000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** Takes the notices that are due, and puts off each by its age, so that the pauses double. */
const takeDue = {
  text: `WITH too_old AS (DELETE FROM notices WHERE created_ms <= $1::float - ${DAY_MS})
         UPDATE notices SET send_at_ms = $1 + least(greatest($1 - created_ms, ${ANSWER_WITHIN_MS}), ${LONGEST_PAUSE_MS})
         WHERE id IN (SELECT id FROM notices WHERE send_at_ms <= $1 AND created_ms > $1 - ${DAY_MS}
                      ORDER BY send_at_ms LIMIT ${NOTICES_AT_ONCE} FOR UPDATE SKIP LOCKED)
         RETURNING *`,
};

/** Resends each notice until it is acknowledged or a day old. */
@Injectable()
export class Courier implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly clock: Clock,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.repeat('send notices', SEND_EVERY_MS, () => this.sendDue());
  }

  async sendDue(): Promise<void> {
    const { pool } = this.database;
    const due = await queryModels<Notice>(pool, takeDue, [this.clock.now()]);
    const answers = await Promise.allSettled(due.map((notice) => this.send(notice)));
    const acknowledged = due
      .filter((_notice, index) => answers[index]?.status === 'fulfilled')
      .map(({ id }) => id);
    // The row stays for its day, which keeps the same notice from being recorded again.
    if (acknowledged.length > 0)
      await pool.query('UPDATE notices SET send_at_ms = NULL WHERE id = ANY ($1)', [acknowledged]);
  }

  private send(notice: Notice): Promise<undefined> {
    const { id, organizationId, createdMs: createdAt } = notice;
    const message = { id, organizationId, createdAt, ...detailsOf(notice) };
    return this.bus.request(deliverNotice, message, Date.now() + ANSWER_WITHIN_MS);
  }
}

function detailsOf(notice: Notice): NoticeDetails {
  const { percent, line, amount } = notice;
  if (percent === null) return { type: 'balance.low', balanceNanoUsd: amount, thresholdNanoUsd: line };
  return {
    type: 'budget.threshold',
    scope: notice.meterKind ?? 'organization',
    scopeId: notice.meterId ?? notice.organizationId,
    percent: percent === 80 ? 80 : 100,
    limitNanoUsd: line,
    spentNanoUsd: amount,
    resetsAt: notice.resetsMs,
  };
}
