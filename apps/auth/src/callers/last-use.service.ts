import { Injectable } from '@nestjs/common';
import { MINUTE_MS } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { Batcher } from '@toolbooth/service';
import { fromNow } from '../time.js';
import { type CredentialTable, markUsed } from './last-use.repository.js';

interface Use {
  table: CredentialTable;
  id: string;
}

/** Notes when a credential was last used. Gateways ask about each one in use every two minutes, so calls add nothing. */
@Injectable()
export class LastUseService {
  private readonly writes = new Batcher<Use>({
    write: (uses) => this.write(uses),
    maxItems: 1000,
    maxWaiting: 10_000,
  });

  constructor(private readonly database: Database) {}

  /** Nobody waits for this, and the next use makes up for one that fails. */
  note(table: CredentialTable, { id, lastUsedAt }: { id: string; lastUsedAt: Date | null }): void {
    if (!lastUsedAt || lastUsedAt < fromNow(-MINUTE_MS))
      this.writes.add({ table, id }).catch(() => undefined);
  }

  private async write(uses: Use[]): Promise<void> {
    for (const table of new Set(uses.map((use) => use.table))) {
      const ids = uses.filter((use) => use.table === table).map(({ id }) => id);
      await markUsed(this.database, table, ids);
    }
  }
}
