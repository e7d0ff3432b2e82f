import type { z } from 'zod';
import { defineEvent, defineOperation } from '../bus/operation.js';
import type { JsonText } from '../json-text.js';
import type { Recipient } from '../tools/operations.js';
import type { Spender } from '../callers/caller.js';
import { type Failure, ToolboothError } from '../errors/toolbooth-error.js';
import type { Ending, Usage } from '../ledger/operations.js';
import type { Page } from '../management/declaration.js';
import type { jobProgress } from '../management/jobs/job-fields.js';

export const JOB_RESULT_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

export type JobProgress = z.output<typeof jobProgress>;

/** A job as callers see it. Its result is read apart, with `readJobResult`. */
export interface Job {
  /** Its generation id. */
  id: string;
  tool: string;
  status: 'running' | Ending['status'];
  provider: string;
  servedBy: string | null;
  /** In epoch milliseconds. */
  createdAt: number;
  endedAt: number | null;
  progress: JobProgress | null;
  error: Failure | null;
  usage: Usage | null;
  /** Set if it acts on this person's own account at a source. No other caller sees it. */
  personId?: string;
}

export interface NewJob extends Pick<Job, 'id' | 'tool' | 'provider' | 'servedBy' | 'personId'> {
  organizationId: string;
  projectId: string;
  /** The router's own, arguments included. `jobs` keeps it until the job ends, and then erases it. */
  state: Uint8Array;
  spender?: Pick<Spender, 'kind' | 'id' | 'userId'>;
  /** Set if a child key began it. */
  childId?: string;
  /** Set for a job that waits for a person: until when, in epoch milliseconds. */
  approvalExpiresAt?: number;
}

/** A repeat changes nothing and gets the job as it stands. */
export const submitJob = defineOperation<NewJob, Job>('jobs.jobs.submit');

/** The same for release 0.1.0, whose `jobs` refuses any further field. */
export const createJob = defineOperation<Omit<NewJob, 'spender' | 'childId' | 'approvalExpiresAt'>, Job>(
  'jobs.jobs.create',
);

export const APPROVAL_TIMEOUT_MS = 60 * 60 * 1000;

export interface ApprovalOutcome {
  status: 'approved' | 'denied' | 'expired';
  reason: string | null;
}

/** The jobs that a caller may see: its project's, or a child key's own. */
export interface JobScope {
  projectId: string;
  childId?: string;
}

export function jobScopeOf({ projectId, child }: Spender): JobScope {
  return child ? { projectId, childId: child.id } : { projectId };
}

/** A job outside the scope is refused exactly like an unknown one, with `job_not_found`. */
export const getJob = defineOperation<JobScope & { id: string }, Job>('jobs.jobs.get');

export function jobNotFound(): ToolboothError {
  return new ToolboothError(
    'job_not_found',
    'This project has no such job. Jobs are kept for 7 days after they end.',
  );
}

export interface JobsFilter {
  status?: Job['status'];
  limit: number;
  /** The id of the last job of the page before. */
  cursor?: string;
}

/** A project's jobs, newest first. */
export const listJobs = defineOperation<JobsFilter & JobScope, Page<Job>>('jobs.jobs.list');

/** Asks a job to stop, and answers it as it stands. It has ended only once its status says so. */
export const cancelJob = defineOperation<JobScope & { id: string }, Job>('jobs.jobs.cancel');

/** Wakes the callers that wait for a job. It is sent once the ending is committed. */
export const jobEnded = defineEvent<Job>('jobs.jobs.ended');

/** Asks for a job's next step now, because the router has the outcome of its start. */
export const wakeJob = defineEvent<{ id: string }>('jobs.jobs.wake');

export interface RunningStep extends Pick<Job, 'provider' | 'servedBy' | 'progress'> {
  ending?: undefined;
  /** Must be durably stored, by the one winner among racing steps, before it is sent back. */
  state: Uint8Array;
  /** The minimum time until the next step. Zero asks for it at once. */
  waitMs: number;
}

interface LastStep {
  ending: Ending;
  /** What a source's tool said of its failure. It may quote an argument, so only the job itself shows it. */
  toolMessage?: string;
}

/**
 * Carries a job one step on. Every step ends within `JOB_STEP_TIMEOUT_MS` and is safe to repeat or race.
 * The router keeps the job's deadline. An `ending` has been settled, and is the same however often it is asked for.
 */
export const stepJob = defineOperation<
  { state: Uint8Array; cancel: boolean; approval?: ApprovalOutcome },
  RunningStep | LastStep
>('router.jobs.step');

export interface JobRequest {
  argumentsJson: string;
  spender: Pick<Spender, 'kind' | 'id' | 'label' | 'userId' | 'child' | 'subject'>;
}

/** What a running job was asked, and by whom. It is read from the state, so that it is erased with it. */
export const readJobRequest = defineOperation<{ state: Uint8Array }, JobRequest>('router.jobs.request');

export const JOB_STEP_TIMEOUT_MS = 45_000;

/** A completed job's result as JSON, or null once it has expired. Ask `getJob` first whose job it is. */
export const readJobResult = defineOperation<
  { id: string; reader?: { organizationId: string; recipient: Recipient; deadline: number } },
  JsonText | null
>('router.jobs.result');

/** Files that jobs made are served under this path, followed by their unguessable id. */
export const FILES_PATH = '/v1/files';

export const readFile = defineOperation<{ id: string }, { mediaType: string; bytes: Uint8Array } | null>(
  'router.files.read',
);

/** What a call to a job tool is answered with. */
export interface StartedJob {
  kind: 'job';
  job: Job;
  replayed: boolean;
}

/** Seals every webhook's signing secret again, under the current master key. */
export const resealWebhookSecrets = defineOperation<undefined, { resealed: number }>('jobs.secrets.reseal');
