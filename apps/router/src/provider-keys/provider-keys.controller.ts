import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createProviderKey,
  deleteProviderKey,
  type InputOf,
  listOwnProviders,
  listProviderKeys,
  type OutputOf,
  resealProviderKeys,
  testProviderKey,
  ToolboothError,
  updateProviderKey,
} from '@toolbooth/contracts';
import { Egress } from '@toolbooth/egress';
import { Sealer } from '@toolbooth/service';
import { ulid } from 'ulid';
import type { ProviderKey } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import { checkProvider } from '../provider-checks/check-provider.js';
import { type Supplier, takesOwnKey } from '../registry/offer.js';
import { ToolRegistry } from '../registry/tool-registry.js';
import { openRecord, sealSettings } from '../sources/source-record.js';
import { ownerOf, OwnKeys } from './own-keys.js';

const MAX_KEYS_PER_ORGANIZATION = 100;
const SHORTEST_KEY_WITH_HINT = 16;

type Shown = OutputOf<typeof createProviderKey>;
type OneKey = InputOf<typeof deleteProviderKey>['input'];

@Controller()
export class ProviderKeysController {
  constructor(
    private readonly prisma: Prisma,
    private readonly ownKeys: OwnKeys,
    private readonly registry: ToolRegistry,
    private readonly sealer: Sealer,
    private readonly egress: Egress,
  ) {}

  @Handles(createProviderKey)
  create({ input }: InputOf<typeof createProviderKey>): Promise<Shown> {
    const { organization_id: organizationId, key } = input;
    const provider = this.supplierTakingKeys(input.provider).provider.id;
    return this.ownKeys.change(organizationId, async ({ providerKey }) => {
      if ((await providerKey.count({ where: { organizationId } })) >= MAX_KEYS_PER_ORGANIZATION) {
        throw new ToolboothError(
          'conflict',
          `An organization can have ${MAX_KEYS_PER_ORGANIZATION} provider keys. Delete one first.`,
        );
      }
      const data = {
        id: `pk_${ulid()}`,
        organizationId,
        provider,
        sealedKey: this.sealer.seal(key, ownerOf({ organizationId, provider })),
        hint: key.length < SHORTEST_KEY_WITH_HINT ? '' : key.slice(-4),
        name: input.name,
        exclusive: input.exclusive ?? false,
      };
      return show(await providerKey.create({ data }));
    });
  }

  @Handles(listProviderKeys)
  async list({ input }: InputOf<typeof listProviderKeys>): Promise<OutputOf<typeof listProviderKeys>> {
    return { items: (await this.ownKeys.rowsOf(input.organization_id)).map(show), nextCursor: null };
  }

  @Handles(updateProviderKey)
  async update({ input }: InputOf<typeof updateProviderKey>): Promise<Shown> {
    const { id, organizationId } = await this.find(input);
    const data = { name: input.name, exclusive: input.exclusive };
    await this.ownKeys.change(organizationId, ({ providerKey }) =>
      providerKey.updateMany({ where: { id }, data }),
    );
    return show(await this.find(input));
  }

  @Handles(deleteProviderKey)
  async delete({ input }: InputOf<typeof deleteProviderKey>): Promise<Shown> {
    const row = await this.find(input);
    await this.ownKeys.change(row.organizationId, ({ providerKey }) =>
      providerKey.deleteMany({ where: { id: row.id } }),
    );
    return show(row);
  }

  @Handles(testProviderKey)
  async test({ input }: InputOf<typeof testProviderKey>): Promise<OutputOf<typeof testProviderKey>> {
    const { provider, key } = this.ownKeys.open(await this.find(input));
    const { costNanoUsd: cost, ...check } = await checkProvider(
      this.egress,
      this.supplierTakingKeys(provider),
      key,
    );
    return { ...check, cost };
  }

  @Handles(listOwnProviders)
  async providers({ organizationId }: InputOf<typeof listOwnProviders>): Promise<string[]> {
    return [...new Set((await this.ownKeys.of(organizationId)).map(({ provider }) => provider))];
  }

  @Handles(resealProviderKeys)
  async reseal(): Promise<OutputOf<typeof resealProviderKeys>> {
    const { providerKey, toolSource } = this.prisma;
    const rows = await providerKey.findMany();
    const stale = rows.filter(({ sealedKey }) => !sealedKey.startsWith(this.sealer.currentPrefix));
    for (const row of stale) {
      const sealedKey = this.sealer.seal(this.ownKeys.open(row).key, ownerOf(row));
      await providerKey.updateMany({ where: { id: row.id }, data: { sealedKey } });
    }
    const sources = await toolSource.findMany({
      where: { NOT: { sealedSettings: { startsWith: this.sealer.currentPrefix } } },
    });
    for (const row of sources) {
      const sealedSettings = sealSettings(this.sealer, openRecord(this.sealer, row).input);
      await toolSource.updateMany({
        where: { id: row.id, sealedSettings: row.sealedSettings },
        data: { sealedSettings },
      });
    }
    return { resealed: stale.length + sources.length };
  }

  private async find({ organization_id: organizationId, provider_key_id: id }: OneKey): Promise<ProviderKey> {
    const row = await this.prisma.providerKey.findFirst({ where: { id, organizationId } });
    if (!row) throw new ToolboothError('not_found', 'This organization has no such provider key.');
    return row;
  }

  private supplierTakingKeys(id: string): Supplier {
    const suppliers = this.registry.suppliers.filter(takesOwnKey);
    const supplier = suppliers.find(({ provider }) => provider.id === id);
    if (supplier) return supplier;
    const ids = suppliers.map(({ provider }) => provider.id).join(', ');
    throw new ToolboothError('invalid_request', `"${id}" takes no own key. These providers do: ${ids}.`, {
      param: 'provider',
    });
  }
}

function show({ id, provider, name, hint, exclusive, createdAt }: ProviderKey): Shown {
  return { id, provider, name, hint, exclusive, created_at: createdAt.toISOString() };
}
