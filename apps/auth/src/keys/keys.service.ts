import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  actsAsOperator,
  changeRules,
  createKey,
  getAccount,
  type getKey,
  type InputOf,
  type listKeys,
  MINUTE_MS,
  noRules,
  type OutputOf,
  type Page,
  revokeKey,
  ToolboothError,
  updateKey,
} from '@toolbooth/contracts';
import { audit } from '../audit/audit-log.js';
import { managedBy, type Manager, tokenIdOf, userIdOf } from '../callers/access.js';
import type { ApiKey, ManagementToken, User } from '../generated/client.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { ProjectsService } from '../projects/projects.service.js';
import { requireBelowQuota } from '../quotas.js';
import { checkAdminRestrictions, namesSetByAdmin } from '../restrictions/admin-restrictions.js';
import { toLimitColumns, toLimitFields } from '../restrictions/limits.js';
import { RuleNamesService } from '../rules/rule-names.service.js';
import { rulesOf, toKeyRulesColumns } from '../rules/stored-rules.js';
import { hashOf, hintOf, SecretsService } from '../secrets/secrets.service.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { fromNow } from '../time.js';
import { countLiveChildren } from './child-keys.repository.js';
import { keyStatus } from './key-status.js';
import { deleteOldestRevokedKeys } from './keys.repository.js';

export type KeyResponse = OutputOf<typeof getKey>;
type KeyWithUser = ApiKey & { user: User | null; token: ManagementToken | null };
type KeyFields = Omit<InputOf<typeof updateKey>['input'], 'key_id'>;
type KeyColumns = Partial<Omit<ApiKey, 'adminRestrictions' | 'rules'>>;

/** A caller's “now” may be a little behind ours. */
const CLOCK_SKEW_MS = MINUTE_MS;

const include = { user: true, token: true } as const;

@Injectable()
export class KeysService {
  constructor(
    private readonly prisma: Prisma,
    private readonly projects: ProjectsService,
    private readonly secrets: SecretsService,
    private readonly ruleNames: RuleNamesService,
    private readonly bus: Bus,
  ) {}

  async create(request: InputOf<typeof createKey>): Promise<OutputOf<typeof createKey>> {
    const { caller, input } = request;
    const { organization_id: organizationId, name } = input;
    const secret = this.secrets.generate('apiKey');
    const columns = {
      ...(await this.toColumns(caller, input)),
      ...toKeyRulesColumns(changeRules(noRules, input)),
      id: newId('key'),
      organizationId,
      userId: userIdOf(caller),
      tokenId: tokenIdOf(caller),
      name,
      secretHash: hashOf(secret),
      hint: hintOf('apiKey', secret),
    };
    return this.prisma.$transaction(async (transaction) => {
      await lockOrganization(transaction, organizationId);
      const project = await this.projects.getActive(request, transaction);
      requireBelowQuota(
        'API keys',
        await transaction.apiKey.count({ where: { organizationId, revokedAt: null } }),
      );
      const key = await transaction.apiKey.create({ data: { ...columns, projectId: project.id }, include });
      await audit(transaction, createKey, request, { targetId: key.id, targetName: name });
      return { ...toResponse(key), key: secret };
    });
  }

  async list({ caller, input }: InputOf<typeof listKeys>): Promise<Page<KeyResponse>> {
    const where = { ...keysManagedBy(caller, input.organization_id), projectId: input.project_id };
    const keys = await this.prisma.apiKey.findMany({ ...newestFirst(input, where), include });
    const children = await countLiveChildren(
      this.prisma,
      keys.map(({ id }) => id),
    );
    return toPage(
      input,
      keys.map((key) => toResponse(key, children)),
    );
  }

  async get(request: InputOf<typeof getKey>): Promise<KeyResponse> {
    const key = await findKey(this.prisma, request);
    return toResponse(key, await countLiveChildren(this.prisma, [key.id]));
  }

  async update(request: InputOf<typeof updateKey>): Promise<KeyResponse> {
    const { caller, input } = request;
    const where = { id: input.key_id };
    // This asks other services, so it stays outside the transaction.
    const columns = await this.toColumns(caller, input, await findKey(this.prisma, request));
    return this.prisma.commitChange(where.id, async (transaction) => {
      await lockOrganization(transaction, input.organization_id);
      const before = toResponse(await findKey(transaction, request));
      if (before.status === 'revoked')
        throw new ToolboothError('conflict', 'A revoked key cannot be changed. Create a new one.');
      const data = { ...columns, ...toKeyRulesColumns(changeRules(before, input)) };
      const adminRestrictions = checkAdminRestrictions(
        caller,
        input,
        await transaction.apiKey.update({ where, data }),
      );
      const key = await transaction.apiKey.update({ where, data: { adminRestrictions }, include });
      const after = toResponse(key);
      await audit(transaction, updateKey, request, { targetName: after.name, before, after });
      return toResponse(key, await countLiveChildren(transaction, [key.id]));
    });
  }

  revoke(request: InputOf<typeof revokeKey>): Promise<KeyResponse> {
    return this.prisma.commitChange(request.input.key_id, async (transaction) => {
      const { id, name, organizationId, revokedAt } = await findKey(transaction, request);
      const data = { revokedAt: revokedAt ?? new Date() };
      const key = await transaction.apiKey.update({ where: { id }, data, include });
      await deleteOldestRevokedKeys(transaction, organizationId);
      await audit(transaction, revokeKey, request, { targetName: name });
      return toResponse(key);
    });
  }

  /** Validates the fields. One that was left out stays undefined, which leaves its column as it is. */
  private async toColumns(caller: Manager, input: KeyFields, before?: ApiKey): Promise<KeyColumns> {
    const { name, disabled, expires_at: expiresAt, requests_per_minute: rate } = input;
    if (expiresAt) requireFutureExpiry(new Date(expiresAt), before);
    await this.ruleNames.requireKnown(input.organization_id, input, before && rulesOf(before));
    const byOperator = actsAsOperator(caller);
    // A form that sends the operator's rate back unchanged must not take it away.
    const setsRate = rate !== undefined && (byOperator || rate !== before?.requestsPerMinute);
    if (setsRate && rate !== null && !byOperator)
      await this.requireRateWithinPlan(caller, input.organization_id, rate);
    return {
      name,
      disabled,
      ...toLimitColumns(input),
      expiresAt: typeof expiresAt === 'string' ? new Date(expiresAt) : expiresAt,
      ...(setsRate && { requestsPerMinute: rate, rateSetByOperator: byOperator && rate !== null }),
    };
  }

  private async requireRateWithinPlan(caller: Manager, organizationId: string, rate: number): Promise<void> {
    const account = await this.bus.request(getAccount, {
      caller,
      input: { organization_id: organizationId },
    });
    if (rate > account.requests_per_minute)
      throw new ToolboothError(
        'forbidden',
        `Your plan allows ${account.requests_per_minute} requests a minute for each key. Ask the operator for more.`,
        { param: 'requests_per_minute' },
      );
  }
}

/** An expired key's own expiry may be sent back unchanged. */
function requireFutureExpiry(expiresAt: Date, before: ApiKey | undefined): void {
  if (expiresAt < fromNow(-CLOCK_SKEW_MS) && expiresAt.getTime() !== before?.expiresAt?.getTime())
    throw new ToolboothError(
      'invalid_request',
      'expires_at must be in the future. To stop a key now, disable it.',
      { param: 'expires_at' },
    );
}

/** A management token with the role of member manages the keys that it made, and not its maker's others. */
function keysManagedBy(
  caller: Manager,
  organizationId: string,
): ReturnType<typeof managedBy> & { tokenId?: string } {
  const [where, tokenId] = [managedBy(caller, organizationId), tokenIdOf(caller)];
  return tokenId && where.userId ? { organizationId, tokenId } : where;
}

async function findKey(
  { apiKey }: Transaction,
  { caller, input }: InputOf<typeof getKey>,
): Promise<KeyWithUser> {
  const where = { id: input.key_id, ...keysManagedBy(caller, input.organization_id) };
  return found(await apiKey.findFirst({ where, include }), 'API key', 'key_id');
}

function toResponse(key: KeyWithUser, liveChildren?: Map<string, number>): KeyResponse {
  const status = keyStatus(key, new Date());
  return {
    id: key.id,
    name: key.name,
    hint: key.hint,
    project_id: key.projectId,
    status,
    disabled: key.disabled,
    ...toLimitFields(key),
    expires_at: key.expiresAt?.toISOString() ?? null,
    ...rulesOf(key),
    requests_per_minute: key.requestsPerMinute,
    set_by_admin: namesSetByAdmin(key),
    created_by: key.user?.email ?? null,
    created_with_token: key.token?.name ?? null,
    created_at: key.createdAt.toISOString(),
    last_used_at: key.lastUsedAt?.toISOString() ?? null,
    live_children: status === 'active' ? (liveChildren?.get(key.id) ?? 0) : 0,
    revoked_at: key.revokedAt?.toISOString() ?? null,
  };
}
