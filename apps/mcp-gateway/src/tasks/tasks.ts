import {
  INTERNAL_ERROR,
  INVALID_PARAMS,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  RELATED_TASK_META_KEY,
  type Result,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { type Failure, generationTime, hasCode, type Job, keepPages, readPage } from '@toolbooth/contracts';
import { Jobs } from '@toolbooth/gateway';
import { declaresTasks, type Exchange, isModern, TASKS_EXTENSION } from '../protocol/exchange.js';
import { Results } from '../results/results.js';
import { isServerFault, type TaskState, toLegacyTask, toModernTask } from './task-bodies.js';

const RESULT_WAIT_MS = 5 * 60_000;

type Handler = (exchange: Exchange, id: string) => Promise<Result>;
type Refusal = TaskState & { error: Failure; tool?: undefined };

/** Jobs as MCP tasks, on 2025-11-25 and on 2026-07-28. A task's id is its job's. */
@Injectable()
export class Tasks {
  private readonly legacyHandlers = new Map<string, Handler>([
    ['tasks/get', async (exchange, id) => toLegacyTask(await this.find(exchange, id))],
    ['tasks/result', (exchange, id) => this.awaitResult(exchange, id)],
    ['tasks/cancel', (exchange, id) => this.cancelLegacy(exchange, id)],
  ]);
  private readonly modernHandlers = new Map<string, Handler>([
    ['tasks/get', (exchange, id) => this.getModern(exchange, id)],
    ['tasks/update', ({ spender }, id) => this.jobs.get(spender, id).then(() => ({}))],
    ['tasks/cancel', ({ spender, response }, id) => this.jobs.cancel(spender, id, response).then(() => ({}))],
  ]);

  constructor(
    private readonly jobs: Jobs,
    private readonly results: Results,
    private readonly bus: Bus,
  ) {}

  handlerOf(exchange: Exchange): ((id: string) => Promise<Result>) | undefined {
    const handle = (isModern(exchange) ? this.modernHandlers : this.legacyHandlers).get(
      exchange.request.method,
    );
    if (!handle) return undefined;
    if (!isModern(exchange) || declaresTasks(exchange)) return (id) => handle(exchange, id);
    const requiredCapabilities = { extensions: { [TASKS_EXTENSION]: {} } };
    return () => Promise.reject(new MissingRequiredClientCapabilityError({ requiredCapabilities }));
  }

  /** The answer to the call that began a task. The SDK refuses one without `content`. */
  created(exchange: Exchange, job: TaskState): Result {
    if (isModern(exchange)) return { resultType: 'task', ...toModernTask(job), content: [] };
    return { task: toLegacyTask({ ...job, status: 'running', error: null }), content: [] };
  }

  /** A legacy call that asked for a task must get one, even if it was refused before any job began. */
  async refused(exchange: Exchange, failure: Failure): Promise<Result> {
    const { generationId: id, spender } = exchange;
    const pages = [{ id: refusalIdOf(id), text: JSON.stringify(failure) }];
    await this.bus.request(keepPages, { projectId: spender.projectId, pages });
    return this.created(exchange, toRefusal(id, failure));
  }

  private async find({ spender }: Exchange, id: string): Promise<Job | Refusal> {
    try {
      return await this.jobs.get(spender, id);
    } catch (error) {
      if (!hasCode(error, 'job_not_found')) throw error;
      const failureJson = await this.bus.request(readPage, {
        projectId: spender.projectId,
        id: refusalIdOf(id),
      });
      if (failureJson === null) throw error;
      return toRefusal(id, JSON.parse(failureJson) as Failure);
    }
  }

  private async awaitResult(exchange: Exchange, id: string): Promise<Result> {
    const task = await this.find(exchange, id);
    const result =
      task.tool === undefined ? this.results.ofFailure(id, task.error) : await this.awaitJob(exchange, task);
    return { ...result, _meta: { ...result._meta, [RELATED_TASK_META_KEY]: { taskId: id } } };
  }

  private async awaitJob(exchange: Exchange, found: Job): Promise<Result> {
    const job = await this.jobs.waitFor(exchange.spender, found, RESULT_WAIT_MS, exchange.response);
    if (job.status === 'running')
      throw new ProtocolError(INTERNAL_ERROR, 'The task is still running. Call tasks/result again.');
    return this.results.ofJob(exchange, job);
  }

  private async cancelLegacy(exchange: Exchange, id: string): Promise<Result> {
    const wasRunning = (await this.find(exchange, id)).status === 'running';
    const job = wasRunning ? await this.jobs.cancel(exchange.spender, id, exchange.response) : undefined;
    if (job?.status === 'cancelled') return toLegacyTask(job);
    if (job?.status === 'running')
      throw new ProtocolError(INTERNAL_ERROR, 'The task is still stopping. Follow it with tasks/get.');
    throw new ProtocolError(INVALID_PARAMS, 'The task has already ended.');
  }

  private async getModern(exchange: Exchange, id: string): Promise<Result> {
    const job = await this.jobs.get(exchange.spender, id);
    const task = toModernTask(job);
    if (isServerFault(job)) return { ...task, error: { code: INTERNAL_ERROR, message: job.error?.message } };
    if (task.status !== 'completed') return task;
    return { ...task, result: { ...(await this.results.ofJob(exchange, job)), resultType: 'complete' } };
  }
}

function refusalIdOf(generationId: string): string {
  return `${generationId}.refusal`;
}

function toRefusal(id: string, error: Failure): Refusal {
  const createdAt = generationTime(id);
  return { id, status: 'failed', createdAt, endedAt: createdAt, progress: null, error };
}
