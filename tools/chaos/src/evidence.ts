import { usd } from '@toolbooth/contracts';
import { eventually } from '@toolbooth/e2e';
import type { Account, Entry, Evidence, ObservedCall } from './checker.js';
import type { Cluster } from './cluster.js';
import type { Tenant } from './traffic.js';

/** Gathers the providers' side as the run goes, and the ledger's at its end. */
export class EvidenceCollector {
  private readonly requests = new Map<string, number>();

  constructor(
    private readonly cluster: Cluster,
    private readonly tenants: Tenant[],
  ) {
    setInterval(() => this.countRequests(), 1000).unref();
  }

  async collect(seen: ObservedCall[]): Promise<Evidence> {
    const { toolbooth } = this.cluster;
    // Holds that a killed router left end by their deadline. Any that outlast this are reported.
    await eventually(async () => {
      if ((await toolbooth.verifyLedger()).open_holds > 0) throw new Error('Holds are open');
    }).catch(() => undefined);
    this.countRequests();
    const rows = await this.cluster.query<Omit<Entry, 'charged'> & { charged: string }>(
      `SELECT id, source, organization_id AS "organizationId", spender_id AS "spenderId", charged,
         (extract(epoch FROM created_at) * 1000 + (attempts::json -> 0 ->> 'startedMs')::int)::float8 AS "calledAt"
       FROM billing.entries`,
    );
    return {
      seen,
      requests: this.requests,
      entries: rows.map((row) => ({ ...row, charged: BigInt(row.charged) })),
      accounts: await Promise.all(this.tenants.map(accountOf)),
      verification: await toolbooth.verifyLedger(),
    };
  }

  private countRequests(): void {
    for (const { body, query } of this.cluster.toolbooth.sandbox.takeRequests()) {
      const name = /\bcall\d+/.exec(JSON.stringify([body, query]))?.[0];
      if (name) this.requests.set(name, (this.requests.get(name) ?? 0) + 1);
    }
  }
}

async function accountOf({ client, organizationId, id: keyId, keyLimit }: Tenant): Promise<Account> {
  const credits = await client.data<Record<'total_credits' | 'total_usage' | 'held', number>>('/v1/credits');
  return {
    organizationId,
    keyId,
    keyLimit: keyLimit === undefined ? undefined : usd(keyLimit),
    credited: usd(credits.total_credits),
    used: usd(credits.total_usage),
    held: usd(credits.held),
  };
}

/** A bug for the checker to catch: the database drops some records, and says nothing. */
export async function plantBug(cluster: Cluster): Promise<void> {
  await cluster.query(
    `CREATE FUNCTION billing.lose_some() RETURNS trigger LANGUAGE plpgsql AS
       $$ BEGIN RETURN CASE WHEN NEW.source LIKE '%7' THEN NULL ELSE NEW END; END $$;
     CREATE TRIGGER lose_some BEFORE INSERT ON billing.entries FOR EACH ROW EXECUTE FUNCTION billing.lose_some()`,
  );
}
