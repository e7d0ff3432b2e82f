import type { RunningStep } from '@toolbooth/contracts';
import type { Transaction } from '../prisma.js';

export interface StepChange {
  jobId: string;
  stepId: string;
  nextStepId: string;
  /** Left out when the step got no answer. */
  answer?: Omit<RunningStep, 'waitMs'>;
}

interface ReplacedStep {
  jobId: string;
  organizationId: string;
  oldStepId: string;
  stepId: string;
}

/** Gives the ids that it locked. It waits for none, or it could deadlock with `applySteps`. */
export async function lockUnlocked(transaction: Transaction, ids: string[]): Promise<string[]> {
  const jobs = await transaction.$queryRaw<{ id: string }[]>`
    SELECT id FROM jobs WHERE id = ANY (${ids}) FOR UPDATE SKIP LOCKED`;
  return jobs.map(({ id }) => id);
}

/** Only the first cancellation counts, or a caller who kept asking would keep discarding the steps. */
export function replaceSteps(
  transaction: Transaction,
  ids: string[],
  cancel: boolean,
): Promise<ReplacedStep[]> {
  return transaction.$queryRaw`
    WITH locked AS (
      SELECT id, step_id FROM jobs
      WHERE id = ANY (${ids}) AND status = 'running' AND NOT (cancel_requested AND ${cancel}) FOR UPDATE
    )
    UPDATE jobs SET step_id = gen_random_uuid(), cancel_requested = cancel_requested OR ${cancel}
    FROM locked WHERE jobs.id = locked.id
    RETURNING jobs.id AS "jobId", organization_id AS "organizationId", locked.step_id AS "oldStepId", jobs.step_id AS "stepId"`;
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
