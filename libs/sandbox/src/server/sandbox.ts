import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { PICTURE, PICTURES_FOLDER } from '../fake-data/picture.js';
import { simulators } from '../simulators/index.js';
import { isWireFault, send, wireFaults, withRenamedLists, type Fault } from './faults.js';
import { answer, failureOf, ok, reply, type Call, type Simulator, type Tuning } from './simulator.js';

const MAX_RECORDED = 10_000;
/** Longer than any client keeps an idle connection, so that none is closed under a request. */
const KEEP_ALIVE_MS = 15 * 60_000;
/** The header size allows for a job's id in the path, which holds the job's whole request. */
const HTTP_OPTIONS = { keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: 2 * 1024 * 1024 };

interface SandboxOptions {
  port?: number;
  /** Whether to keep the latest 10,000 requests. On by default. */
  record?: boolean;
}

export interface ReceivedRequest extends Omit<Call, 'tuning' | 'baseUrl'> {
  provider: string;
  /** Undefined until it is answered, and for good when it hangs or is cut. */
  status?: number;
}

/**
 * Every provider, simulated on one loopback server. Words in a request choose what happens:
 *
 * | In the request | Outcome |
 * | --- | --- |
 * | A key containing `invalid` or `spent` | The provider's bad-key or quota answer. Any other key works |
 * | A target URL whose path contains `/missing` or `/blocked` | A 404 page, or one that the provider cannot read |
 * | A target URL with the path `/moved-to/<host>` | It redirects to that host |
 * | A query, domain or profile URL containing `nothing` | Nothing is found |
 * | The symbol `MISSING` | An unknown stock or coin |
 * | A job's goal, question, prompt or URL containing `forever` | It never finishes |
 * | The same containing `impossible` | It fails after some steps |
 * | A Firecrawl target whose host ends in `.invalid` | It does not resolve, with HTTP 200 |
 * | A routed treg query containing `forever` | 202, still pending |
 * | An image prompt containing `unsafe` | The provider's safety filter, with HTTP 200 |
 * | Video `no-captions`, `unavailable`, `bot-checked`, `adults-only`, `empty-track`, `old-consent` | As the id says |
 */
export class Sandbox {
  private readonly server = createServer(HTTP_OPTIONS, (request, response) => {
    this.serve(request, response).catch((error: unknown) =>
      send(response, reply(500, { error: String(error) })),
    );
  });
  private readonly faults = new Map<string, { fault: Fault; remaining: number }>();
  private readonly tunings = new Map<string, Tuning>();
  private received: ReceivedRequest[] = [];
  private origin = '';
  private paused: PromiseWithResolvers<undefined> | undefined;

  constructor(private readonly records: boolean) {}

  get url(): string {
    return this.origin;
  }

  /** The settings that point Toolbooth at every simulator. */
  get environment(): Record<string, string> {
    const environment: Record<string, string> = {};
    for (const { id, readKey } of simulators) {
      const prefix = `TOOLBOOTH_${id.toUpperCase().replaceAll('-', '_')}`;
      environment[`${prefix}_BASE_URL`] = this.baseUrl(id);
      if (readKey) environment[`${prefix}_API_KEY`] = this.key(id);
    }
    return environment;
  }

  /** Stands for the root of every host that the provider has. */
  baseUrl(id: string): string {
    return `${this.origin}/${id}`;
  }

  key(id: string): string {
    return `sandbox-${id}-key`;
  }

  /** What one provider, or all of them, received, oldest first. */
  requests(id?: string): ReceivedRequest[] {
    return this.received.filter(({ provider }) => id === undefined || provider === id);
  }

  /** What was received since the last time, for a run too long to keep it all. */
  takeRequests(): ReceivedRequest[] {
    return this.received.splice(0);
  }

  /** Fails the provider's next `times` requests, or all of them until `reset`. A failed request starts no job. */
  fail(id: string, fault: Fault, { times = Infinity }: { times?: number } = {}): void {
    this.faults.set(simulatorNamed(id).id, { fault, remaining: times });
  }

  /** Adds to the tuning of one provider, or of all. */
  tune(tuning: Tuning, id?: string): void {
    for (const simulator of id === undefined ? simulators : [simulatorNamed(id)]) {
      this.tunings.set(simulator.id, { ...this.tunings.get(simulator.id), ...tuning });
    }
  }

  /** Holds every answer back until the function that this gives is called. */
  pause(): () => void {
    this.paused ??= Promise.withResolvers();
    return () => this.resume();
  }

  /** Clears requests, faults and tuning. Jobs carry on. */
  reset(): void {
    this.received = [];
    this.resume();
    this.faults.clear();
    this.tunings.clear();
  }

  async listen(port: number): Promise<this> {
    await once(this.server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private resume(): void {
    this.paused?.resolve(undefined);
    this.paused = undefined;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(this.origin + (request.url ?? '/'));
    const [, id = '', ...segments] = pathname.split('/');
    if (id === PICTURES_FOLDER) {
      send(response, ok(PICTURE, { 'content-type': 'image/png' }));
      return;
    }
    const simulator = simulators.find((candidate) => candidate.id === id);
    if (!simulator) {
      send(response, reply(404, { error: `No provider is named "${id}".` }));
      return;
    }

    const call: Call = {
      method: request.method ?? 'GET',
      path: `/${segments.join('/')}`,
      query: Object.fromEntries(searchParams),
      headers: request.headers as Call['headers'],
      body: await readBody(request),
      key: undefined,
      tuning: this.tunings.get(id) ?? {},
      baseUrl: this.baseUrl(id),
    };
    call.key = simulator.readKey?.(call);
    const recorded = this.record(id, call);
    await this.respond(simulator, call, response);
    if (recorded && response.headersSent) recorded.status = response.statusCode;
  }

  private async respond(simulator: Simulator, call: Call, response: ServerResponse): Promise<void> {
    const planned = this.faults.get(simulator.id);
    const fault = planned && planned.remaining-- > 0 ? planned.fault : undefined;
    await this.paused?.promise;
    if (call.tuning.latencyMs) await sleep(call.tuning.latencyMs, undefined, { ref: false });
    if (fault === undefined) send(response, await answer(simulator, call));
    else if (fault === 'renamed_lists') send(response, withRenamedLists(await answer(simulator, call)));
    else if (!isWireFault(fault)) send(response, failureOf(simulator, fault, call));
    else if (!response.destroyed) wireFaults[fault](response);
  }

  private record(provider: string, call: Call): ReceivedRequest | undefined {
    if (!this.records) return undefined;
    const { tuning, baseUrl, ...sent } = call;
    const request = { provider, ...sent };
    if (this.received.push(request) > MAX_RECORDED) this.received.shift();
    return request;
  }
}

function simulatorNamed(id: string): Simulator {
  const simulator = simulators.find((candidate) => candidate.id === id);
  if (!simulator) throw new Error(`The sandbox has no provider named "${id}".`);
  return simulator;
}

/** A body that is not declared as JSON, or is broken, stays text and so fails each route's own check. */
async function readBody(request: IncomingMessage): Promise<unknown> {
  const body = await text(request);
  if (body === '') return undefined;
  try {
    return request.headers['content-type']?.includes('json') ? JSON.parse(body) : body;
  } catch {
    return body;
  }
}

export function startSandbox({ port = 0, record = true }: SandboxOptions = {}): Promise<Sandbox> {
  return new Sandbox(record).listen(port);
}
