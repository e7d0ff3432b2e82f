import { type Job, toErrorBody } from '@toolbooth/contracts';
import { toUsageBody } from '../calls/tool-calls.js';

/** How long a client should leave between two looks at a running job. */
export const POLL_INTERVAL_MS = 2000;

/** A job on the wire, without its result. */
export function toJobBody(job: Job): object {
  return {
    id: job.id,
    object: 'tool.job',
    tool: job.tool,
    status: job.status,
    provider: job.provider,
    served_by: job.servedBy ?? undefined,
    created_at: new Date(job.createdAt).toISOString(),
    ended_at: job.endedAt === null ? undefined : new Date(job.endedAt).toISOString(),
    poll_after_ms: job.status === 'running' ? POLL_INTERVAL_MS : undefined,
    progress: job.progress ?? undefined,
    error: job.error ? toErrorBody(job.error) : undefined,
    usage: job.usage ? toUsageBody(job.usage) : undefined,
  };
}
