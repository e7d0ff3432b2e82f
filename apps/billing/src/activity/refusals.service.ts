import { Injectable } from '@nestjs/common';
import type { RefusedCalls } from '@toolbooth/contracts';
import { Database } from '@toolbooth/database';
import { Batcher } from '@toolbooth/service';
import type { Refusal } from '../generated/client.js';
import { storableError, storableLabel, storableLabels } from '../holds/entry.js';
import { insertRefusals } from './refusals.repository.js';

/** Writes refusals beside the ledger: they lock no account, and take one connection at most. */
@Injectable()
export class RefusalsService {
  private readonly writes = new Batcher<Refusal>({
    write: (refusals) => insertRefusals(this.database, refusals),
    maxItems: 500,
    maxWaiting: 10_000,
  });

  constructor(private readonly database: Database) {}

  async record(refusals: RefusedCalls[]): Promise<undefined> {
    await Promise.all(refusals.map((refused) => this.writes.add(toRow(refused))));
  }
}

function toRow({ spender, clientTitle, error, ...refused }: RefusedCalls): Refusal {
  return {
    organizationId: refused.organizationId,
    id: refused.generationId,
    count: refused.count,
    projectId: refused.projectId,
    spenderKind: spender?.kind ?? null,
    spenderId: spender?.id ?? null,
    childId: refused.childId ?? null,
    userId: spender?.userId ?? null,
    tool: storableLabel(refused.tool),
    clientTitle: clientTitle && storableLabel(clientTitle),
    ...storableLabels(refused.labels),
    error: storableError(error),
  };
}
