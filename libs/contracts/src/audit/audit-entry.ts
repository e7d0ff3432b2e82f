import { defineOperation } from '../bus/operation.js';
import { stringifyWithUsd } from '../money/usd-json.js';

/** A caller, or a tool source when its own list changes. */
type AuditActor = { kind: 'operator' } | { kind: string; id: string; label: string; token?: object };

/** Release 0.1.0 sends none of the optional fields. */
export interface AuditEntry {
  /** The same on every resend. */
  id?: string;
  /** When the change was made, in epoch milliseconds. */
  createdAt?: number;
  actor: AuditActor;
  /** The name of the management operation. */
  action: string;
  organizationId: string | null;
  targetId: string | null;
  /** What people called the target at the time. */
  targetName?: string | null;
  /** The operation's input as JSON, without its secret fields. */
  detailsJson: string;
  /** The fields that changed, as JSON: `{"name": {"from": "a", "to": "b"}}`. A secret field has `{}`. */
  changesJson?: string;
}

/** Stores an entry once, however often its `id` arrives. */
export const recordAudit = defineOperation<AuditEntry>('auth.audit.record');

/** A management operation, or just a name for a change that has no route. */
export interface AuditedOperation {
  name: string;
  path?: string;
  secrets?: string[];
}

export interface AuditedRequest {
  caller: AuditActor;
  input: Record<string, unknown>;
}

/** What only the handler knows. */
export interface AuditFacts {
  /** The path's last parameter by default. A creation gives the new id. */
  targetId?: string;
  targetName?: string | null;
  /** The input's `organization_id` by default. */
  organizationId?: string | null;
  /** The resource as the API shows it, before and after an update. Only the fields that differ are kept. */
  before?: object;
  after?: object;
}

export function auditEntryOf(
  { name, path = '', secrets = [] }: AuditedOperation,
  { caller, input }: AuditedRequest,
  facts: AuditFacts = {},
): Required<AuditEntry> {
  const lastParameter = /:(\w+)[^:]*$/.exec(path)?.[1] ?? '';
  const { organizationId = textOf(input.organization_id), targetId = textOf(input[lastParameter]) } = facts;
  const details = Object.entries(input).filter(([field]) => !secrets.includes(field));
  return {
    id: crypto.randomUUID(),
    createdAt: Date.now(),
    actor: actorOf(caller),
    action: name,
    organizationId,
    targetId,
    targetName: facts.targetName ?? null,
    detailsJson: stringifyWithUsd(Object.fromEntries(details)),
    changesJson: stringifyWithUsd(changedFields(facts, secrets)),
  };
}

function actorOf(caller: AuditActor): AuditActor {
  if (!('id' in caller)) return { kind: 'operator' };
  return { kind: caller.token ? 'token' : caller.kind, id: caller.id, label: caller.label };
}

function changedFields({ before, after }: AuditFacts, secrets: string[]): object {
  if (!before || !after) return {};
  const oldValues = new Map<string, unknown>(Object.entries(before));
  const changes = Object.entries(after).flatMap(([field, value]: [string, unknown]): [string, object][] => {
    const [from, to] = [oldValues.get(field) ?? null, value ?? null];
    if (field === 'updated_at' || stringifyWithUsd(from) === stringifyWithUsd(to)) return [];
    return [[field, secrets.includes(field) ? {} : { from, to }]];
  });
  return Object.fromEntries(changes);
}

function textOf(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}
