import { setTimeout as sleep } from 'node:timers/promises';
import { decode, encode } from '@toolbooth/bus';
import { cancelJob, createJob, getJob, jobEnded, newGenerationId, stepJob, usd } from '@toolbooth/contracts';
import { type RunningService, startService } from '@toolbooth/service';
import { createTestBackend, queryOnce } from '@toolbooth/testing';
import { jobs } from '../index.js';

export const HOUR_MS = 60 * 60 * 1000;

const served = { provider: 'toolbooth', servedBy: 'firecrawl' };
export const usage = { costNanoUsd: usd('0.008'), chargedNanoUsd: usd('0.00816'), isByok: false };

export function running(state, waitMs = 0, progress = null) {
  return { ...served, state: encode(state), waitMs, progress };
}

export function ending(status = 'completed', error = null) {
  return { ending: { ...served, status, error, cached: false, usage } };
}

export async function until(check) {
  for (;;) {
    const found = await check();
    if (found) return found;
    await sleep(20);
  }
}

export type Rig = Awaited<ReturnType<typeof startJobs>>;

/** Replicas of `jobs`, with the test in the router's place: each job's steps are a function of its state. */
export async function startJobs({ replicas: count = 1, environment = {} } = {}) {
  const backend = await createTestBackend();
  const { bus } = backend;
  const replicas: RunningService[] = [];
  const addReplica = async (changes = {}) => {
    replicas.push(await startService(jobs, { ...backend.environment, ...environment, ...changes }));
  };
  const scripts = new Map();
  const endings = [];
  bus.serve(stepJob, async (request) => {
    const { id, state } = decode(request.state);
    const answer = await scripts.get(id)(state, request.cancel);
    return answer.ending ? answer : { ...answer, state: encode({ id, state: decode(answer.state) }) };
  });
  bus.listen(jobEnded, (job) => endings.push(job));
  await Promise.all(Array.from({ length: count }, () => addReplica()));

  return {
    bus,
    replicas,
    addReplica,
    endings,
    async start(script, { id = newGenerationId(), organizationId = 'org_a', projectId = 'proj_a' } = {}) {
      scripts.set(id, script);
      const state = encode({ id, state: 0 });
      return bus.request(
        createJob,
        { id, tool: 'web_crawl', ...served, organizationId, projectId, state },
        Date.now() + 50_000,
      );
    },
    get: (id: string, projectId = 'proj_a') => bus.request(getJob, { id, projectId }),
    cancel: (id: string, projectId = 'proj_a') => bus.request(cancelJob, { id, projectId }),
    ended: ({ id }) => until(() => endings.find((job) => job.id === id)),
    ask: (operation, input) =>
      bus.request(operation, { caller: { kind: 'operator' }, input: operation.input.parse(input) }),
    sql: (text: string, values = undefined) => queryOnce(backend.environment.DATABASE_URL, text, values),
    async close() {
      await Promise.all(replicas.map((replica) => replica.stop()));
      await backend.close();
    },
  };
}
