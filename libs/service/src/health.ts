import type { Bus } from '@toolbooth/bus';
import { askIfReady, type ServiceName } from '@toolbooth/contracts';
import type { FastifyInstance } from 'fastify';

const ASK_TIMEOUT_MS = 1500;

/** Whether a service can work: its own checks, and the services that it needs for a call. */
export class Health {
  private readonly checks: (() => Promise<unknown>)[] = [];
  private serving = false;

  constructor(
    private readonly bus: Bus,
    private readonly needs: ServiceName[],
  ) {}

  /** The service is not ready while this check rejects. */
  require(check: () => Promise<unknown>): void {
    this.checks.push(check);
  }

  setServing(serving: boolean): void {
    this.serving = serving;
  }

  async isReadyAlone(): Promise<boolean> {
    if (!this.serving || !this.bus.isConnected) return false;
    const outcomes = await Promise.allSettled(this.checks.map((check) => check()));
    return outcomes.every(({ status }) => status === 'fulfilled');
  }

  async isReady(): Promise<boolean> {
    const others = this.needs.map((service) =>
      this.bus.request(askIfReady(service), undefined, Date.now() + ASK_TIMEOUT_MS).catch(() => false),
    );
    return (await Promise.all([this.isReadyAlone(), ...others])).every(Boolean);
  }

  /** `/readyz?alone` is for a load balancer, which should keep a gateway that can still explain an outage. */
  addRoutes(http: FastifyInstance): void {
    http.get('/healthz', () => ({ status: 'ok' }));
    http.get<{ Querystring: { alone?: string } }>('/readyz', async ({ query }, reply) => {
      const ready = await (query.alone === undefined ? this.isReady() : this.isReadyAlone());
      return reply.code(ready ? 200 : 503).send({ status: ready ? 'ready' : 'not_ready' });
    });
  }
}
