import { Controller } from '@nestjs/common';
import { Bus, Handles } from '@toolbooth/bus';
import {
  actsAsOperator,
  API_KEY_PREFIX,
  createKey,
  getAccount,
  getKey,
  type InputOf,
  listKeys,
  type OutputOf,
  type Page,
  revokeKey,
  ToolboothError,
  updateKey,
} from '@toolbooth/contracts';
import { managedBy, type Manager, userIdOf } from '../callers/access.js';
import { showLimit, toLimitColumns } from '../callers/limits.js';
import type { ApiKey, User } from '../generated/client.js';
import { Organizations } from '../organizations/organizations.js';
import { hashOf, Mint } from '../secrets/mint.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { keyStatus } from './key-status.js';

type ShownKey = OutputOf<typeof getKey>;
type KeyWithUser = ApiKey & { user: User | null };
type Restrictions = Omit<InputOf<typeof updateKey>['input'], 'key_id'>;

const include = { user: true } as const;

@Controller()
export class KeysController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    private readonly organizations: Organizations,
    private readonly mint: Mint,
    private readonly bus: Bus,
  ) {}

  @Handles(createKey)
  async create({ caller, input }: InputOf<typeof createKey>): Promise<OutputOf<typeof createKey>> {
    const { id: organizationId, defaultProjectId } = await this.organizations.get(input.organization_id);
    const project = await this.organizations.getProject(organizationId, input.project_id ?? defaultProjectId);
    if (project.archived)
      throw new ToolboothError('conflict', 'This project is archived. Restore it, or choose another.', {
        param: 'project_id',
      });

    const secret = this.mint.issue('apiKey');
    const data = {
      ...(await this.toColumns(caller, input)),
      id: newId('key'),
      organizationId,
      projectId: project.id,
      userId: userIdOf(caller),
      name: input.name,
      secretHash: hashOf(secret),
      hint: `${secret.slice(0, API_KEY_PREFIX.length + 3)}…${secret.slice(-4)}`,
    };
    return { ...showKey(await this.prisma.apiKey.create({ data, include })), key: secret };
  }

  @Handles(listKeys)
  async list({ caller, input }: InputOf<typeof listKeys>): Promise<Page<ShownKey>> {
    const where = { ...managedBy(caller, input.organization_id), projectId: input.project_id };
    const keys = await this.prisma.apiKey.findMany({ ...newestFirst(input, where), include });
    return toPage(input, keys.map(showKey));
  }

  @Handles(getKey)
  async get(request: InputOf<typeof getKey>): Promise<ShownKey> {
    return showKey(await this.find(request));
  }

  @Handles(updateKey)
  async update({ caller, input }: InputOf<typeof updateKey>): Promise<ShownKey> {
    const key = await this.find({ caller, input });
    if (key.revokedAt)
      throw new ToolboothError('conflict', 'A revoked key cannot be changed. Create a new one.');
    return this.change(key, await this.toColumns(caller, input, key));
  }

  @Handles(revokeKey)
  async revoke(request: InputOf<typeof revokeKey>): Promise<ShownKey> {
    const key = await this.find(request);
    return this.change(key, { revokedAt: key.revokedAt ?? new Date() });
  }

  private async find({ caller, input }: InputOf<typeof getKey>): Promise<KeyWithUser> {
    const where = { id: input.key_id, ...managedBy(caller, input.organization_id) };
    return found(await this.prisma.apiKey.findFirst({ where, include }), 'API key', 'key_id');
  }

  private async change({ id }: ApiKey, data: Partial<ApiKey>): Promise<ShownKey> {
    return showKey(
      await this.changes.commit(id, ({ apiKey }) => apiKey.update({ where: { id }, data, include })),
    );
  }

  /** A field that was left out stays undefined, which leaves its column as it is. */
  private async toColumns(caller: Manager, input: Restrictions, before?: ApiKey): Promise<Partial<ApiKey>> {
    const { name, disabled, tools, expires_at: expiresAt, requests_per_minute: rate } = input;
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
      ...(tools !== undefined && {
        restrictsTools: tools !== null,
        tools: [...new Set(tools?.map((tool) => tool.replaceAll('-', '_')))],
      }),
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

function showKey(key: KeyWithUser): ShownKey {
  return {
    id: key.id,
    name: key.name,
    hint: key.hint,
    project_id: key.projectId,
    status: keyStatus(key, new Date()),
    disabled: key.disabled,
    ...showLimit(key),
    expires_at: key.expiresAt?.toISOString() ?? null,
    tools: key.restrictsTools ? key.tools : null,
    requests_per_minute: key.requestsPerMinute,
    created_by: key.user?.email ?? null,
    created_at: key.createdAt.toISOString(),
    revoked_at: key.revokedAt?.toISOString() ?? null,
  };
}
