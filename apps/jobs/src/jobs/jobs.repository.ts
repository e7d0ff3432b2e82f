import type { RunningStep } from '@toolbooth/contracts';
import type { Transaction } from '../prisma.js';

export interface StepChange {
  jobId: string;
  stepId: string;
  nextStepId: string;
  /** Left out when the step got no answer. */
  answer?: Omit<RunningStep, 'waitMs'>;
}

interface LockedJob {
  organizationId: string;
  stepId: string;
  cancelRequested: boolean;
}

export async function lockRunning(transaction: Transaction, id: string): Promise<LockedJob | undefined> {
  const [job] = await transaction.$queryRaw<LockedJob[]>`
    SELECT organization_id AS "organizationId", step_id AS "stepId", cancel_requested AS "cancelRequested"
    FROM jobs WHERE id = ${id} AND status = 'running' FOR UPDATE`;
  return job;
}

/** Changes only the jobs that still name their step, and answers the ids of their next steps. */
export async function applySteps(transaction: Transaction, changes: StepChange[]): Promise<Set<string>> {
  const rows = changes.map(({ jobId, stepId, nextStepId, answer }) => ({
    id: jobId,
    step_id: stepId,
    next_step_id: nextStepId,
    state: answer && Buffer.from(answer.state).toString('base64'),
    provider: answer?.provider,
    served_by: answer?.servedBy,
    progress: answer?.progress && JSON.stringify(answer.progress),
  }));
  const changed = await transaction.$queryRaw<{ stepId: string }[]>`
    UPDATE jobs SET
      step_id = change.next_step_id,
      state = coalesce(decode(change.state, 'base64'), jobs.state),
      provider = coalesce(change.provider, jobs.provider),
      served_by = CASE WHEN change.provider IS NULL THEN jobs.served_by ELSE change.served_by END,
      progress = coalesce(change.progress, jobs.progress)
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS change (
      id text, step_id uuid, next_step_id uuid, state text, provider text, served_by text, progress text
    )
    WHERE jobs.id = change.id AND jobs.step_id = change.step_id
    RETURNING jobs.step_id AS "stepId"`;
  return new Set(changed.map(({ stepId }) => stepId));
}
