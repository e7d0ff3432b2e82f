import {
  type Attempt,
  type Failure,
  generationTime,
  type listAllActivity,
  type OutputOf,
} from '@toolbooth/contracts';
import type { Entry, Refusal } from '../generated/client.js';

export type ActivityRecord = OutputOf<typeof listAllActivity>['items'][number];
export type LabelledEntry = Entry & { endUser: string | null; tags: string[] | null };

export function recordOfEntry(entry: LabelledEntry): ActivityRecord {
  return {
    ...unservedRecord(entry),
    status: entry.status,
    provider: entry.provider,
    served_by: entry.servedBy,
    billing_mode: entry.isByok ? 'byok' : 'credits',
    cost: entry.cost,
    charged: entry.charged,
    cached: entry.cached,
    latency_ms: entry.latencyMs,
    attempts: (JSON.parse(entry.attempts) as Attempt[]).map((attempt) => ({
      provider: attempt.provider,
      is_byok: attempt.byok,
      outcome: attempt.outcome,
      started_ms: attempt.startedMs,
      latency_ms: attempt.latencyMs,
      http_status: attempt.httpStatus ?? null,
    })),
  };
}

export function recordOfRefusal(refusal: Refusal): ActivityRecord {
  return { ...unservedRecord(refusal), count: refusal.count };
}

/** The record of one call that reached no provider. `NamesService` fills in the names. */
function unservedRecord(row: LabelledEntry | Refusal): ActivityRecord {
  const error = row.error === null ? null : (JSON.parse(row.error) as Failure);
  return {
    id: row.id,
    created_at: new Date(generationTime(row.id)).toISOString(),
    tool: row.tool,
    error: error && { code: error.code, message: error.message },
    source: row.clientTitle,
    user: row.endUser,
    tags: row.tags ?? [],
    organization_id: row.organizationId,
    organization_name: null,
    project_id: row.projectId,
    project_name: null,
    key_id: row.spenderKind === 'key' ? row.spenderId : null,
    key_name: null,
    app_id: row.spenderKind === 'app' ? row.spenderId : null,
    app_name: null,
    child_key_id: row.childId,
    trust_id: row.spenderKind === 'trust' ? row.spenderId : null,
    trust_name: null,
    user_id: row.userId,
    user_email: null,
    count: 1,
    status: 'refused',
    provider: null,
    served_by: null,
    billing_mode: null,
    cost: 0n,
    charged: 0n,
    cached: false,
    latency_ms: 0,
    attempts: [],
  };
}
