import { setTimeout as sleep } from 'node:timers/promises';
import { usd } from '@toolbooth/contracts';
import type { TestOrganization, Toolbooth } from '@toolbooth/e2e';
import type { Seen } from './checker.js';
import type { Random } from './random.js';

const REPEAT_FOR_MS = 90_000;
const JOB_PATIENCE_MS = 300_000;
const ANSWER_TIMEOUT_MS = 40_000;
const MOST_IN_FLIGHT = 600;

export interface Tenant extends TestOrganization {
  keyLimit?: number;
}

/** The fields that matter here, of an answer through any entrance. */
interface Reply {
  id?: string;
  status?: string;
  code?: string;
  charged?: number;
}

interface Wire {
  id?: string;
  status?: string;
  usage?: { charged: number };
  error?: { code: string; data?: { code: string } };
  meta?: Wire & { request_id: string };
  result?: { structuredContent?: Wire; _meta?: { 'com.toolbooth/generation': Wire } };
}

const isLost = ({ code }: Reply): boolean => /^lost$|outcome_unknown/i.test(code ?? '');
const isWorthRepeating = (reply: Reply): boolean =>
  isLost(reply) || /tools_unavailable|idempotency_in_progress/i.test(reply.code ?? '');

/** Rich, on an own key that pays the fee, about to run dry, and on a limited key. */
export async function createTenants(toolbooth: Toolbooth, calls: number): Promise<Tenant[]> {
  const [rich, own, poor, limited] = [
    await toolbooth.newOrganization({ credits: 100_000 }),
    await toolbooth.newOrganization({ credits: 100_000 }),
    await toolbooth.newOrganization({ credits: calls / 1000 }),
    await toolbooth.newOrganization({ credits: 100_000 }),
  ];
  await toolbooth.admin.data(`/v1/organizations/${own.organizationId}/provider-keys`, {
    provider: 'tavily',
    key: 'own-key',
  });
  await toolbooth.admin.patch(`/v1/admin/organizations/${own.organizationId}`, { byok_allowance: 0.5 });
  const keyLimit = calls / 800;
  return [
    rich,
    own,
    poor,
    { ...limited, ...(await toolbooth.newKey({ limit: keyLimit }, limited.organizationId)), keyLimit },
  ];
}

/** Clients of every habit: some repeat under an idempotency key, some give up, and some hang up. */
export class Traffic {
  readonly seen: Seen[] = [];
  readonly outcomes = new Map<string, number>();
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(
    private readonly tenants: Tenant[],
    private readonly random: Random,
  ) {}

  /** Starts calls at a steady rate for as long as it is asked to, and waits for their ends. */
  async run(
    perSecond: number,
    goesOn: () => boolean,
    start = (): Promise<unknown> => this.startAny(),
  ): Promise<void> {
    for (let due = 0; goesOn();) {
      await sleep(20);
      for (
        due = Math.min(due + perSecond / 50, perSecond);
        due >= 1 && this.inFlight.size < MOST_IN_FLIGHT;
        due--
      ) {
        const running: Promise<unknown> = start().finally(() => this.inFlight.delete(running));
        this.inFlight.add(running);
      }
    }
    await Promise.all(this.inFlight);
  }

  /** One search with no repeat, for a tenant that can always pay. It says what came of it. */
  async plainCall(): Promise<string> {
    return (
      (await this.search(this.tenants[0] as Tenant, this.random.pick(['tools', 'run', 'mcp']), 'gives up'))
        .code ?? 'ok'
    );
  }

  private startAny(): Promise<unknown> {
    const tenant = this.random.pick(this.tenants);
    if (this.seen.length % 50 === 0)
      return this.job(tenant, this.random.below(5) === 0 ? this.random.below(2000) : undefined);
    const habit = this.random.pick([
      'repeats',
      'repeats',
      'repeats',
      'gives up',
      'gives up',
      'gives up',
      'hangs up',
    ] as const);
    return this.search(tenant, this.random.pick(['tools', 'run', 'mcp']), habit);
  }

  private async search(
    tenant: Tenant,
    entrance: string,
    habit: 'repeats' | 'gives up' | 'hangs up',
  ): Promise<Reply> {
    const seen = this.begin(false);
    const key = habit === 'gives up' ? undefined : seen.name;
    const args = { query: seen.name };
    const mcp = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'web_search', arguments: args, _meta: { 'com.toolbooth/idempotency-key': key } },
    };
    const [path, body] =
      entrance === 'mcp'
        ? ['/mcp', mcp]
        : entrance === 'run'
          ? ['/v1/run/web-search', { input: args }]
          : ['/v1/tools/web_search', { arguments: args }];
    const send = (timeoutMs?: number): Promise<Reply> =>
      this.send(tenant, 'POST', path, { body, source: seen.name, key, timeoutMs });
    if (habit === 'hangs up') await send(1 + this.random.below(40));
    return this.end(
      seen,
      key ? await repeating(send, isWorthRepeating, REPEAT_FOR_MS) : await send(),
      key !== undefined,
    );
  }

  private async job(tenant: Tenant, cancelAfterMs: number | undefined): Promise<Reply> {
    const seen = this.begin(true);
    const body = {
      arguments: { url: `https://example.com/${seen.name}/`, max_pages: 2 },
      provider: 'firecrawl',
    };
    const started = await repeating(
      () => this.send(tenant, 'POST', '/v1/tools/web_crawl', { body, source: seen.name, key: seen.name }),
      isWorthRepeating,
      REPEAT_FOR_MS,
    );
    if (!started.status) return this.end(seen, started);
    const path = `/v1/tools/jobs/${started.id ?? ''}`;
    if (cancelAfterMs !== undefined)
      await sleep(cancelAfterMs).then(() => this.send(tenant, 'DELETE', path, {}));
    const ended = await repeating(
      () => this.send(tenant, 'GET', path, {}),
      ({ charged }) => charged === undefined,
      JOB_PATIENCE_MS,
    );
    // A job that never ends shows as a result without its record.
    return this.end(seen, {
      id: started.id,
      charged: ended.charged ?? 0,
      code: `job ${ended.status ?? 'lost'}`,
    });
  }

  private begin(isJob: boolean): Seen {
    const seen = { name: `call${this.seen.length}`, isJob, wasLost: false };
    this.seen.push(seen);
    return seen;
  }

  /** A client that repeats under its key must learn of any charge, so for it nothing counts as lost. */
  private end(seen: Seen, reply: Reply, repeats = true): Reply {
    const { id, charged, code = 'ok' } = reply;
    if (id !== undefined && charged !== undefined) seen.answer = { id, charged: usd(charged) };
    seen.wasLost = isLost(reply) && !repeats;
    this.outcomes.set(code, (this.outcomes.get(code) ?? 0) + 1);
    return reply;
  }

  private async send(
    { client, key: apiKey }: Tenant,
    method: string,
    path: string,
    options: { body?: object; source?: string; key?: string; timeoutMs?: number },
  ): Promise<Reply> {
    const { body, source = '', key = '', timeoutMs = ANSWER_TIMEOUT_MS } = options;
    const headers = {
      authorization: `Bearer ${apiKey}`,
      'x-title': source,
      'idempotency-key': key,
      ...(method === 'GET' && { prefer: 'wait=20' }),
    };
    try {
      const response = await fetch(client.url + path, {
        method,
        headers,
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(timeoutMs),
      });
      const wire = (await response.json()) as Wire;
      const generation = wire.result?._meta?.['com.toolbooth/generation'] ?? wire.meta ?? wire;
      const error = wire.error?.data ?? wire.error ?? wire.result?.structuredContent?.error;
      // The run style has one code for a provider that failed and for a service that was away.
      const code = response.status === 503 ? 'tools_unavailable' : error?.code;
      return {
        id: wire.meta?.request_id ?? generation.id,
        status: wire.status,
        code,
        charged: generation.usage?.charged,
      };
    } catch {
      return { code: 'lost' };
    }
  }
}

async function repeating(
  send: () => Promise<Reply>,
  goesOn: (reply: Reply) => boolean,
  forMs: number,
): Promise<Reply> {
  for (const until = Date.now() + forMs; ;) {
    const reply = await send();
    if (!goesOn(reply) || Date.now() > until) return reply;
    await sleep(500);
  }
}
