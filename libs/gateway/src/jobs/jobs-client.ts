import { EventEmitter } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  cancelJob,
  decide,
  getJob,
  type GovernedTool,
  governResultJson,
  hasCode,
  isGenerationId,
  type Job,
  jobEnded,
  jobNotFound,
  jobScopeOf,
  type JobsFilter,
  listJobs,
  mayCall,
  type Page,
  personOf,
  policyOf,
  readJobResult,
  type Spender,
  textOf,
  ToolboothError,
  TRANSIT_MS,
} from '@toolbooth/contracts';
import { Capacity, SETTINGS } from '@toolbooth/service';
import { CatalogService } from '../catalog/catalog.service.js';
import { LargeResultsService } from '../large-results/large-results.service.js';
import type { GatewaySettings } from '../settings.js';

/** An event can be lost, so a long wait asks again now and then. */
const RECHECK_MS = 5000;
const CANCEL_TIMEOUT_MS = 20_000;
const READ_TIMEOUT_MS = 20_000;

/** A project's jobs. Another project's job looks exactly like an unknown one, and the reader's rules hold for each. */
@Injectable()
export class JobsClient {
  private readonly endings = new EventEmitter<Record<string, [Job]>>().setMaxListeners(0);
  private readonly waiters: Capacity;

  constructor(
    private readonly bus: Bus,
    private readonly catalog: CatalogService,
    private readonly largeResults: LargeResultsService,
    @Inject(SETTINGS) settings: GatewaySettings,
  ) {
    this.waiters = new Capacity(settings.TOOLBOOTH_GATEWAY_CAPACITY);
    bus.listen(jobEnded, (job) => this.endings.emit(job.id, job));
  }

  async get(spender: Spender, id: string): Promise<Job> {
    if (!isGenerationId(id)) throw jobNotFound();
    const job = await this.bus.request(getJob, { id, ...jobScopeOf(spender) });
    if (isSomeoneElses(job, spender)) throw jobNotFound();
    const verdict = decide(spender, await this.toolOf(spender, job));
    if (verdict.outcome === 'hidden') throw jobNotFound();
    if (verdict.outcome === 'refused') throw ToolboothError.from(verdict.failure);
    return job;
  }

  async list(spender: Spender, filter: JobsFilter): Promise<Page<Job>> {
    const page = await this.bus.request(listJobs, { ...filter, ...jobScopeOf(spender) });
    const items: Job[] = [];
    for (const job of page.items)
      if (!isSomeoneElses(job, spender) && mayCall(spender, await this.toolOf(spender, job))) items.push(job);
    return { ...page, items };
  }

  /** Answers once the job has stopped, unless that takes long. */
  async cancel(spender: Spender, id: string, response: ServerResponse): Promise<Job> {
    await this.get(spender, id);
    const job = await this.bus.request(cancelJob, { id, ...jobScopeOf(spender) });
    return this.waitFor(spender, job, CANCEL_TIMEOUT_MS, response);
  }

  /** A completed job's result as JSON. */
  async resultOf(spender: Spender, job: Job, response: ServerResponse): Promise<string | undefined> {
    if (job.status !== 'completed') return undefined;
    const { organizationId } = spender;
    const deadline = Date.now() + READ_TIMEOUT_MS;
    const resultJson = await this.largeResults.receive(organizationId, response, (recipient) =>
      this.bus.request(
        readJobResult,
        { id: job.id, reader: { organizationId, recipient, deadline } },
        deadline + TRANSIT_MS,
      ),
    );
    if (resultJson === null) throw jobNotFound();
    return governResultJson(policyOf(spender), (await this.toolOf(spender, job)).pages, textOf(resultJson));
  }

  /** The same for the call that started the job. Its error must not invite a repeat, which would be charged again. */
  resultOfStarted(spender: Spender, job: Job, response: ServerResponse): Promise<string | undefined> {
    return this.resultOf(spender, job, response).catch((cause: unknown) => {
      if (hasCode(cause, 'job_not_found', 'domain_not_allowed')) throw cause;
      const message = `Job ${job.id} has completed, but its result could not be read just now. Get it by that id, and do not start it again.`;
      throw new ToolboothError('outcome_unknown', message, { cause });
    });
  }

  /**
   * The job once it has ended, the time is up or the caller has hung up. It never rejects, since a caller that has
   * just started a job must learn its id whatever else fails. So when too many are waiting, it answers at once.
   */
  waitFor(spender: Spender, job: Job, waitMs: number, response: ServerResponse): Promise<Job> {
    if (job.status !== 'running' || waitMs <= 0 || response.closed) return Promise.resolve(job);
    if (!this.waiters.tryTake(spender.organizationId)) return Promise.resolve(job);
    return new Promise<Job>((resolve) => {
      let latest = job;
      const finish = (): void => {
        clearTimeout(timeout);
        clearInterval(rechecking);
        this.endings.off(job.id, onUpdate);
        response.off('close', finish);
        resolve(latest);
      };
      const onUpdate = (update: Job): void => {
        latest = update;
        if (update.status !== 'running') finish();
      };
      // A failed check is repeated at the next interval.
      const check = (): void => void this.get(spender, job.id).then(onUpdate, () => undefined);
      const timeout = setTimeout(finish, waitMs);
      const rechecking = setInterval(check, RECHECK_MS);
      this.endings.on(job.id, onUpdate);
      response.once('close', finish);
      // It may have ended before we began to listen.
      check();
    }).finally(() => this.waiters.release(spender.organizationId));
  }

  /** A caller with no rules can follow its jobs while the catalog cannot be read. */
  private async toolOf(spender: Spender, { tool: name }: Job): Promise<GovernedTool> {
    const hasRules = policyOf(spender).levels.length > 0;
    const tool = await (hasRules ? this.catalog.lookUp(name) : this.catalog.findOrUndefined(name));
    return tool ?? { name, readOnly: false, providers: [] };
  }
}

function isSomeoneElses({ personId }: Job, spender: Spender): boolean {
  return personId !== undefined && personId !== personOf(spender);
}
