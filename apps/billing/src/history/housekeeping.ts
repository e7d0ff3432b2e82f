import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { generationIdFloor } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { Chores, LOG, type Logger, SETTINGS } from '@toolbooth/service';
import { Clock } from '../clock.js';
import type { Connection } from '../commit/rows.js';
import { DAY_MS, isoDay, monthStartMs } from '../limits/periods.js';
import type { BillingSettings } from '../settings.js';
import { checkMonth } from './checks.js';
import { addMonth, dropMonth, keptMonths } from './partitions.js';

const TIDY_EVERY_MS = 10 * 60_000;
const SWEEP_EVERY_MS = 5000;
const CLAIMS_AT_ONCE = 50_000;
const DEAD_ROWS_ALLOWED = 10_000;
/** Stripe gives up on an event after three days, so by now a payment that we do not know is not ours. */
const STRANGE_PAYMENT_MS = 30 * DAY_MS;

/** Keeps the tables ready for the months ahead, and as small as they can be. */
@Injectable()
export class Housekeeping implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly chores: Chores,
    @Inject(SETTINGS) private readonly settings: BillingSettings,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.addMonths();
    this.chores.repeat('tidy the ledger’s history', TIDY_EVERY_MS, () => this.tidy());
    this.chores.repeat('sweep the ledger’s busy tables', SWEEP_EVERY_MS, () => this.sweep());
  }

  async tidy(): Promise<void> {
    await this.addMonths();
    const keepFromMs = this.clock.now() - this.settings.TOOLBOOTH_ACTIVITY_RETENTION_DAYS * DAY_MS;
    for (const month of await keptMonths(this.database.pool)) {
      if (monthStartMs(month, 1) <= keepFromMs) await this.retire(month);
    }
    await this.database.pool.query(
      `DELETE FROM payment_facts WHERE at_ms < $1
       AND NOT EXISTS (SELECT FROM purchases WHERE payment_intent = payment_facts.payment_intent)`,
      [this.clock.now() - STRANGE_PAYMENT_MS],
    );
  }

  /** Every call leaves a dead row in `holds`, and autovacuum comes by only once a minute. */
  async sweep(): Promise<void> {
    const { pool } = this.database;
    await pool.query(
      `DELETE FROM claims WHERE id = ANY (ARRAY(
         SELECT id FROM claims WHERE expires_ms <= $1 LIMIT ${CLAIMS_AT_ONCE} FOR UPDATE SKIP LOCKED))`,
      [this.clock.now()],
    );
    const { rowCount } = await pool.query(
      `SELECT WHERE pg_stat_get_dead_tuples('holds'::regclass) > ${DEAD_ROWS_ALLOWED}`,
    );
    if (rowCount) await pool.query('VACUUM (SKIP_LOCKED, TRUNCATE false) holds');
  }

  private addMonths(): Promise<void> {
    return this.oneReplicaAtATime('add months', async (transaction) => {
      const kept = await keptMonths(transaction);
      const needed = [-1, 0, 1].map((monthsOn) => monthStartMs(this.clock.now(), monthsOn));
      for (const month of needed) if (!kept.includes(month)) await addMonth(transaction, month);
    });
  }

  /** Drops a month's entries, but only once its daily totals are seen to say the same. */
  private retire(month: number): Promise<void> {
    return this.oneReplicaAtATime('retire a month', async (transaction) => {
      if (!(await keptMonths(transaction)).includes(month)) return;
      const end = generationIdFloor(monthStartMs(month, 1));
      if ((await transaction.query('SELECT FROM holds WHERE id < $1 LIMIT 1', [end])).rowCount) return;
      const problems = await checkMonth(transaction, month);
      if (problems.length === 0) return dropMonth(transaction, month);
      this.log.error({ month: isoDay(month), problems }, 'Kept a month whose totals differ from its entries');
    });
  }

  private oneReplicaAtATime(task: string, work: (transaction: Connection) => Promise<void>): Promise<void> {
    return this.database.transaction(async (transaction) => {
      await transaction.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`billing: ${task}`]);
      await work(transaction);
    });
  }
}
