import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { type OutputOf, verifyLedger } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { checkBalances, checkMonth } from './checks.js';
import { keptMonths } from './partitions.js';

@Controller()
export class VerifyController {
  constructor(private readonly database: Database) {}

  /** Reads one snapshot, so that it is right while calls go on. */
  @Handles(verifyLedger)
  verify(): Promise<OutputOf<typeof verifyLedger>> {
    return this.database.transaction(async (snapshot) => {
      // The lock stops only retention, which would take entries out of the snapshot.
      await snapshot.query(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;
                            LOCK TABLE entries IN ACCESS SHARE MODE`);
      const problems = await checkBalances(snapshot);
      for (const month of await keptMonths(snapshot)) problems.push(...(await checkMonth(snapshot, month)));
      const { rows } = await snapshot.query<{ open: number }>('SELECT count(*)::int AS open FROM holds');
      return { ok: problems.length === 0, open_holds: rows[0]?.open ?? 0, problems };
    });
  }
}
