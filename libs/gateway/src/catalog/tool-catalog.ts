import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  type Caller,
  canonicalToolName,
  describeTools,
  isSpender,
  isUseCase,
  listOwnProviders,
  mayCall,
  type ToolDescriptor,
  ToolboothError,
  toolNotAllowed,
  toolNotFound,
  type ToolProvider,
  type UseCase,
  useCases,
} from '@toolbooth/contracts';

const FRESH_FOR_MS = 1000;
const ASK_TIMEOUT_MS = 3000;

interface Snapshot {
  version: string;
  tools: ToolDescriptor[];
  byName: Map<string, ToolDescriptor>;
}

/** Whether a provider can serve a caller, on credits or on a key of its organization's own. */
export type IsAvailable = (provider: ToolProvider) => boolean;

/** The router's tool descriptors, at most a second old while the router answers. */
@Injectable()
export class ToolCatalog {
  private known: Snapshot | undefined;
  private latest: { askedAt: number; snapshot: Promise<Snapshot> } | undefined;

  constructor(private readonly bus: Bus) {}

  /** The same array for as long as no tool changes. */
  async all(): Promise<ToolDescriptor[]> {
    return (await this.current()).tools;
  }

  async listFor(caller: Caller, useCase?: UseCase): Promise<ToolDescriptor[]> {
    return (await this.all()).filter(
      (tool) =>
        (!useCase || tool.useCases.includes(useCase)) && (!isSpender(caller) || mayCall(caller, tool.name)),
    );
  }

  /** With a caller, a tool outside its allow-list is refused. */
  async find(name: string, caller?: Caller): Promise<ToolDescriptor> {
    const tool = (await this.current()).byName.get(canonicalToolName(name));
    if (!tool) throw toolNotFound();
    if (caller && isSpender(caller) && !mayCall(caller, tool.name)) throw toolNotAllowed(tool.name);
    return tool;
  }

  async availabilityFor(caller: Caller): Promise<IsAvailable> {
    const own = isSpender(caller)
      ? await this.bus.request(listOwnProviders, { organizationId: caller.organizationId })
      : [];
    return ({ id, onCredits }) => onCredits || own.includes(id);
  }

  private current(): Promise<Snapshot> {
    if (!this.latest || performance.now() - this.latest.askedAt > FRESH_FOR_MS)
      this.latest = { askedAt: performance.now(), snapshot: this.refresh() };
    return this.latest.snapshot;
  }

  private async refresh(): Promise<Snapshot> {
    const { known } = this;
    try {
      const asked = { knownVersion: known?.version };
      const { version, tools = [] } = await this.bus.request(
        describeTools,
        asked,
        Date.now() + ASK_TIMEOUT_MS,
      );
      if (version === known?.version) return known;
      const byName = new Map(tools.map((tool) => [canonicalToolName(tool.name), tool]));
      return (this.known = { version, tools, byName });
    } catch (error) {
      if (known) return known;
      throw error;
    }
  }
}

export function providerLists(
  { providers }: ToolDescriptor,
  isAvailable: IsAvailable,
): { providers: string[]; available_providers: string[] } {
  return {
    providers: providers.map(({ id }) => id),
    available_providers: providers.filter(isAvailable).map(({ id }) => id),
  };
}

/** The use case of a `?use_case=`, if there is one. */
export function readUseCase(written: unknown): UseCase | undefined {
  if (written === undefined || written === '') return undefined;
  const slug = typeof written === 'string' ? written.trim().toLowerCase() : '';
  if (isUseCase(slug)) return slug;
  const message = `use_case must be one of ${Object.keys(useCases).join(', ')}.`;
  throw new ToolboothError('invalid_request', message, { param: 'use_case' });
}
