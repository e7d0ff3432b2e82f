import { setTimeout as sleep } from 'node:timers/promises';
import { usd } from '@toolbooth/contracts';
import type { TestOrganization, Toolbooth } from '@toolbooth/e2e';
import { isLost, type ObservedCall } from './checker.js';
import type { Random } from './random.js';

const RETRY_TIMEOUT_MS = 90_000;
const JOB_TIMEOUT_MS = 300_000;
const ANSWER_TIMEOUT_MS = 40_000;
const MAX_IN_FLIGHT = 600;
/** About two thirds of what its calls would cost, so that faults meet a balance that is nearly spent. */
const TOP_UP_USD = 0.13;
const CALLS_PER_TOP_UP = 100;
const APIS = ['tools', 'run', 'mcp'];

/** What a client does when its call fails. All but `gives up` send an idempotency key. */
type Behaviour = 'repeats' | 'gives up' | 'hangs up';

export interface Tenant extends TestOrganization {
  keyLimit?: number;
  topUp?: () => Promise<unknown>;
}

/** The fields that matter here, of an answer from any API. */
interface Reply {
  id?: string;
  status?: string;
  code?: string;
  charged?: number;
}

interface ResponseBody {
  id?: string;
  status?: string;
  usage?: { charged: number };
  error?: { code: string; data?: { code: string } };
  meta?: ResponseBody & { request_id: string };
  result?: { structuredContent?: ResponseBody; _meta?: { 'com.toolbooth/generation': ResponseBody } };
}

const isRetryable = ({ code = '' }: Reply): boolean =>
  isLost(code) || /tools_unavailable|idempotency_in_progress/i.test(code);

/** One with ample credits, one with its own provider key, one that keeps running out of credits, and one with a key limit. */
export async function createTenants(toolbooth: Toolbooth, calls: number): Promise<Tenant[]> {
  const [rich, own, poor, limited] = [
    await toolbooth.newOrganization({ credits: 100_000 }),
    await toolbooth.newOrganization({ credits: 100_000 }),
    await toolbooth.newOrganization({ credits: TOP_UP_USD }),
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
    {
      ...poor,
      topUp: () =>
        toolbooth.admin.post(`/v1/admin/organizations/${poor.organizationId}/credits`, {
          amount: TOP_UP_USD,
        }),
    },
    { ...limited, ...(await toolbooth.newKey({ limit: keyLimit }, limited.organizationId)), keyLimit },
  ];
}

/** A mix of clients: some repeat under an idempotency key, some give up, and some hang up. */
export class Traffic {
  readonly seen: ObservedCall[] = [];
  readonly outcomes = new Map<string, number>();
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(
    private readonly tenants: Tenant[],
    private readonly random: Random,
  ) {}

  /** Starts calls at a steady rate for as long as it is asked to, and waits for their ends. */
  async run(
    perSecond: number,
    shouldContinue: () => boolean,
    start = (): Promise<unknown> => this.startAny(),
  ): Promise<void> {
    for (let due = 0; shouldContinue();) {
      await sleep(20);
      for (
        due = Math.min(due + perSecond / 50, perSecond);
        due >= 1 && this.inFlight.size < MAX_IN_FLIGHT;
        due--
      ) {
        const running: Promise<unknown> = start().finally(() => this.inFlight.delete(running));
        this.inFlight.add(running);
      }
    }
    await Promise.all(this.inFlight);
  }

  /** One search for a tenant that can always pay. Gives its error code, or `ok`. */
  async plainCall(behaviour: Behaviour = 'gives up'): Promise<string> {
    const { code = 'ok' } = await this.search(this.tenants[0] as Tenant, this.random.pick(APIS), behaviour);
    return code;
  }

  private startAny(): Promise<unknown> {
    const tenant = this.random.pick(this.tenants);
    if (this.seen.length % CALLS_PER_TOP_UP === 0)
      for (const { topUp } of this.tenants) topUp?.().catch(() => undefined);
    if (this.seen.length % 50 === 0)
      return this.job(tenant, this.random.below(5) === 0 ? this.random.below(2000) : undefined);
    const behaviour = this.random.pick([
      'repeats',
      'repeats',
      'repeats',
      'gives up',
      'gives up',
      'gives up',
      'hangs up',
    ] as const);
    return this.search(tenant, this.random.pick(APIS), behaviour);
  }

  private async search(tenant: Tenant, api: string, behaviour: Behaviour): Promise<Reply> {
    const seen = this.begin({ isJob: false, hasIdempotencyKey: behaviour !== 'gives up' });
    const key = seen.hasIdempotencyKey ? seen.name : undefined;
    const args = { query: seen.name };
    const mcp = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'web_search', arguments: args, _meta: { 'com.toolbooth/idempotency-key': key } },
    };
    const [path, body] =
      api === 'mcp'
        ? ['/mcp', mcp]
        : api === 'run'
          ? ['/v1/run/web-search', { input: args }]
          : ['/v1/tools/web_search', { arguments: args }];
    const send = (timeoutMs?: number): Promise<Reply> => this.try(seen, tenant, path, body, timeoutMs);
    if (behaviour === 'hangs up') await send(1 + this.random.below(40));
    return this.end(seen, key ? await resendWhile(send, isRetryable, RETRY_TIMEOUT_MS) : await send());
  }

  private async job(tenant: Tenant, cancelAfterMs: number | undefined): Promise<Reply> {
    const seen = this.begin({ isJob: true, hasIdempotencyKey: true });
    const body = {
      arguments: { url: `https://example.com/${seen.name}/`, max_pages: 2 },
      provider: 'firecrawl',
    };
    const started = await resendWhile(
      () => this.try(seen, tenant, '/v1/tools/web_crawl', body),
      isRetryable,
      RETRY_TIMEOUT_MS,
    );
    if (!started.status) return this.end(seen, started);
    const path = `/v1/tools/jobs/${started.id ?? ''}`;
    if (cancelAfterMs !== undefined)
      await sleep(cancelAfterMs).then(() => this.send(tenant, 'DELETE', path, {}));
    const ended = await resendWhile(
      () => this.send(tenant, 'GET', path, {}),
      ({ charged }) => charged === undefined,
      JOB_TIMEOUT_MS,
    );
    // A job that never ends shows as a result without its record.
    return this.end(seen, {
      id: started.id,
      charged: ended.charged ?? 0,
      code: `job ${ended.status ?? 'lost'}`,
    });
  }

  private begin(kind: Pick<ObservedCall, 'isJob' | 'hasIdempotencyKey'>): ObservedCall {
    const seen = { name: `call${this.seen.length}`, ...kind, tries: [] };
    this.seen.push(seen);
    return seen;
  }

  private async try(
    { name, hasIdempotencyKey, tries }: ObservedCall,
    tenant: Tenant,
    path: string,
    body: object,
    timeoutMs?: number,
  ): Promise<Reply> {
    const sentAt = Date.now();
    const key = hasIdempotencyKey ? name : undefined;
    const reply = await this.send(tenant, 'POST', path, { body, source: name, key, timeoutMs });
    tries.push({ sentAt, code: reply.code ?? 'ok' });
    return reply;
  }

  private end(seen: ObservedCall, reply: Reply): Reply {
    const { id, charged, code = 'ok' } = reply;
    if (id !== undefined && charged !== undefined) seen.answer = { id, charged: usd(charged) };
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
      const wire = (await response.json()) as ResponseBody;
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

async function resendWhile(
  send: () => Promise<Reply>,
  shouldContinue: (reply: Reply) => boolean,
  forMs: number,
): Promise<Reply> {
  for (const until = Date.now() + forMs; ;) {
    const reply = await send();
    if (!shouldContinue(reply) || Date.now() > until) return reply;
    await sleep(500);
  }
}
