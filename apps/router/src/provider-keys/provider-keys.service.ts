import { Injectable, type OnModuleInit } from '@nestjs/common';
import {
  createProviderKey,
  deleteProviderKey,
  type InputOf,
  type OutputOf,
  type Page,
  testProviderKey,
  ToolboothError,
  updateProviderKey,
} from '@toolbooth/contracts';
import { AuditOutbox, Erasers, takeLock } from '@toolbooth/database';
import { Egress } from '@toolbooth/egress';
import { Sealer } from '@toolbooth/service';
import { ulid } from 'ulid';
import type { ProviderKey } from '../generated/client.js';
import { Prisma, type PrismaTransaction } from '../prisma.js';
import { checkProvider } from '../providers/check-provider.js';
import { type ConfiguredProvider, takesOwnKey } from '../registry/configured-provider.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { KeyStatesService } from './key-states.service.js';
import { type KeyOwner, ownerOf, OwnKeys, stateOf } from './own-keys.js';

const MAX_KEYS_PER_ORGANIZATION = 100;
const MAX_SEALED_BYTES_PER_ORGANIZATION = 64 * 1024;
const MIN_KEY_LENGTH_FOR_HINT = 16;

export type ProviderKeyView = OutputOf<typeof createProviderKey>;

@Injectable()
export class ProviderKeysService implements OnModuleInit {
  constructor(
    private readonly prisma: Prisma,
    private readonly ownKeys: OwnKeys,
    private readonly states: KeyStatesService,
    private readonly registry: ToolRegistry,
    private readonly sealer: Sealer,
    private readonly egress: Egress,
    private readonly audit: AuditOutbox,
    private readonly erasers: Erasers,
  ) {}

  onModuleInit(): void {
    this.erasers.on('organization', ({ organizationId }) =>
      this.ownKeys.change(organizationId, async ({ providerKey, notice }) => {
        await providerKey.deleteMany({ where: { organizationId } });
        // A notice names its key.
        await notice.deleteMany({ where: { noticeJson: { contains: `"${organizationId}"` } } });
      }),
    );
  }

  create(request: InputOf<typeof createProviderKey>): Promise<ProviderKeyView> {
    const { organization_id: organizationId, key, name, exclusive } = request.input;
    const provider = this.findProvider(request.input.organization_id, request.input.provider).provider.id;
    const data = {
      id: `pk_${ulid()}`,
      organizationId,
      provider,
      ...this.seal(key, { organizationId, provider }),
      name,
      exclusive: exclusive ?? false,
    };
    return this.ownKeys.change(organizationId, async (transaction) => {
      const row = await transaction.providerKey.create({ data });
      await checkLimits(transaction, organizationId);
      await this.audit.record(transaction, createProviderKey, request, targetOf(row));
      return toView(row);
    });
  }

  async list(organizationId: string): Promise<Page<ProviderKeyView>> {
    return { items: (await this.ownKeys.rowsOf(organizationId)).map(toView), nextCursor: null };
  }

  update(request: InputOf<typeof updateProviderKey>): Promise<ProviderKeyView> {
    const { organization_id: organizationId, provider_key_id: id, key, name, exclusive } = request.input;
    return this.ownKeys.change(organizationId, async (transaction) => {
      const stored = await findKey(transaction, request.input);
      const before = toView(stored);
      await transaction.providerKey.updateMany({ where: { id }, data: { name, exclusive } });
      if (key !== undefined) await this.replaceSecret(transaction, stored, key);
      const row = await findKey(transaction, request.input);
      const after = toView(row);
      await this.audit.record(transaction, updateProviderKey, request, { ...targetOf(row), before, after });
      return after;
    });
  }

  delete(request: InputOf<typeof deleteProviderKey>): Promise<ProviderKeyView> {
    return this.ownKeys.change(request.input.organization_id, async (transaction) => {
      const row = await findKey(transaction, request.input);
      const { count } = await transaction.providerKey.deleteMany({ where: { id: row.id } });
      if (count === 1) await this.audit.record(transaction, deleteProviderKey, request, targetOf(row));
      return toView(row);
    });
  }

  async test(request: InputOf<typeof testProviderKey>): Promise<OutputOf<typeof testProviderKey>> {
    const row = await findKey(this.prisma, request.input);
    if (row.state === 'dropped')
      throw new ToolboothError('conflict', 'This key was dropped when its source moved. Enter it again.');
    const provider = this.findProvider(row.organizationId, row.provider);
    await this.audit.record(this.prisma, testProviderKey, request, targetOf(row));
    const ownKey = this.ownKeys.open(row);
    const { ok, kind, message, tool, costNanoUsd } = await checkProvider(this.egress, provider, ownKey.key);
    if (ok || kind) await this.states.record(ownKey, kind ?? 'ok');
    return { ok, message, tool, cost: costNanoUsd };
  }

  async listProviderIds(organizationId: string): Promise<string[]> {
    return [...new Set((await this.ownKeys.of(organizationId)).map(({ provider }) => provider))];
  }

  /** Forgets the secrets that were given for a source's earlier origin. Each key stays, to refuse its calls. */
  async dropAllFor(transaction: PrismaTransaction, provider: string): Promise<void> {
    for (const row of await transaction.providerKey.findMany({ where: { provider } })) {
      const data = { ...this.seal('', row), revision: { increment: 1 } };
      const emptied = await transaction.providerKey.update({ where: { id: row.id }, data });
      await this.states.move(transaction, emptied, 'dropped');
    }
  }

  private async replaceSecret(transaction: PrismaTransaction, row: ProviderKey, key: string): Promise<void> {
    const replaced = await transaction.providerKey.update({
      where: { id: row.id },
      data: { ...this.seal(key, row), revision: { increment: 1 }, stateSince: new Date() },
    });
    await checkLimits(transaction, row.organizationId);
    await this.states.move(transaction, replaced, 'working');
  }

  private seal(key: string, owner: KeyOwner): Pick<ProviderKey, 'sealedKey' | 'hint'> {
    const hint = key.length < MIN_KEY_LENGTH_FOR_HINT ? '' : key.slice(-4);
    return { sealedKey: this.sealer.seal(key, ownerOf(owner)), hint };
  }

  private findProvider(organizationId: string, id: string): ConfiguredProvider {
    const providers = this.registry.providersOf(organizationId).filter(takesOwnKey);
    const found = providers.find(({ provider }) => provider.id === id);
    if (found) return found;
    const ids = providers.map(({ provider }) => provider.id).join(', ');
    throw new ToolboothError('invalid_request', `"${id}" takes no own key. These providers do: ${ids}.`, {
      param: 'provider',
    });
  }
}

async function findKey(
  { providerKey }: PrismaTransaction,
  { organization_id: organizationId, provider_key_id: id }: InputOf<typeof deleteProviderKey>['input'],
): Promise<ProviderKey> {
  const row = await providerKey.findFirst({ where: { id, organizationId } });
  if (!row) throw new ToolboothError('not_found', 'This organization has no such provider key.');
  return row;
}

/** Call this after the write. Parallel requests take turns here, so that they cannot pass the limits together. */
async function checkLimits(transaction: PrismaTransaction, organizationId: string): Promise<void> {
  await takeLock(transaction, `provider keys of ${organizationId}`);
  const rows = await transaction.providerKey.findMany({ where: { organizationId } });
  const bytes = rows.reduce((sum, { sealedKey }) => sum + sealedKey.length, 0);
  if (rows.length <= MAX_KEYS_PER_ORGANIZATION && bytes <= MAX_SEALED_BYTES_PER_ORGANIZATION) return;
  throw new ToolboothError(
    'conflict',
    `An organization can have ${MAX_KEYS_PER_ORGANIZATION} provider keys, of ${MAX_SEALED_BYTES_PER_ORGANIZATION / 1024} KiB in all. Delete one first.`,
  );
}

function targetOf({ id, name, provider }: ProviderKey): { targetId: string; targetName: string } {
  return { targetId: id, targetName: name ?? provider };
}

function toView(row: ProviderKey): ProviderKeyView {
  const { id, provider, name, hint, exclusive, createdAt } = row;
  const { state, stateSince } = stateOf(row);
  return {
    id,
    provider,
    name,
    hint,
    exclusive,
    state,
    state_since: new Date(stateSince).toISOString(),
    created_at: createdAt.toISOString(),
  };
}
