import { EventEmitter } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  cancelJob,
  getJob,
  isGenerationId,
  type Job,
  jobEnded,
  readJobResult,
  type Spender,
  ToolboothError,
} from '@toolbooth/contracts';

/** An event can be lost, so a long wait asks again now and then. */
const RECHECK_MS = 5000;
const CANCEL_PATIENCE_MS = 20_000;

/** A project's jobs. Another project's job looks exactly like an unknown one. */
@Injectable()
export class Jobs {
  private readonly endings = new EventEmitter<Record<string, [Job]>>().setMaxListeners(0);

  constructor(private readonly bus: Bus) {
    bus.listen(jobEnded, (job) => this.endings.emit(job.id, job));
  }

  async get({ projectId }: Spender, id: string): Promise<Job> {
    return this.bus.request(getJob, { id: checked(id), projectId });
  }

  /** Answers once the job has stopped, unless that takes long. */
  async cancel(spender: Spender, id: string, response: ServerResponse): Promise<Job> {
    const job = await this.bus.request(cancelJob, { id: checked(id), projectId: spender.projectId });
    return this.waitFor(spender, job, CANCEL_PATIENCE_MS, response);
  }

  /** A completed job's result as JSON. */
  async resultOf({ id, status }: Job): Promise<string | undefined> {
    if (status !== 'completed') return undefined;
    const resultJson = await this.bus.request(readJobResult, { id });
    if (resultJson === null) throw jobNotFound();
    return resultJson;
  }

  /**
   * The job once it has ended, the time is up or the caller has hung up. It never rejects, since a caller that has
   * just started a job must learn its id whatever else fails.
   */
  waitFor(spender: Spender, job: Job, waitMs: number, response: ServerResponse): Promise<Job> {
    if (job.status !== 'running' || waitMs <= 0 || response.closed) return Promise.resolve(job);
    return new Promise((resolve) => {
      let latest = job;
      const finish = (): void => {
        clearTimeout(timeUp);
        clearInterval(rechecking);
        this.endings.off(job.id, hear);
        response.off('close', finish);
        resolve(latest);
      };
      const hear = (news: Job): void => {
        latest = news;
        if (news.status !== 'running') finish();
      };
      const check = (): void => void this.get(spender, job.id).then(hear, () => undefined);
      const timeUp = setTimeout(finish, waitMs);
      const rechecking = setInterval(check, RECHECK_MS);
      this.endings.on(job.id, hear);
      response.once('close', finish);
      // It may have ended before we began to listen.
      check();
    });
  }
}

function checked(id: string): string {
  if (!isGenerationId(id)) throw jobNotFound();
  return id;
}

function jobNotFound(): ToolboothError {
  return new ToolboothError('job_not_found', 'This project has no such job. Jobs are kept for 7 days.');
}
