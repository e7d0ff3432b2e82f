import { createHash } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { encode } from '@toolbooth/bus';
import { builtInTools, describeTool, type ToolDefinition } from '@toolbooth/catalog';
import { canonicalToolName, type ToolCatalog, type ToolDescriptor, toolNotFound } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import type { RouterSettings } from '../settings.js';
import { capOf, offersOf } from './built-in-offers.js';
import { builtInSuppliers } from './built-in-suppliers.js';
import { type Offer, servesOnCredits, type Supplier } from './offer.js';

export interface RegisteredTool {
  definition: ToolDefinition;
  descriptor: ToolDescriptor;
  /** In default order. */
  offers: Offer[];
}

/** Every tool that can be called, and who serves it. */
@Injectable()
export class ToolRegistry {
  suppliers: Supplier[] = [];
  private readonly builtIn: { suppliers: Supplier[]; tools: RegisteredTool[] };
  private tools = new Map<string, RegisteredTool>();
  private catalog: Required<ToolCatalog> = { version: '', tools: [] };

  constructor(@Inject(SETTINGS) settings: RouterSettings) {
    const config = settings.TOOLBOOTH_CONFIG;
    const suppliers = builtInSuppliers(settings);
    const tools = builtInTools.map((tool) =>
      register({ ...tool, cap: capOf(tool, config) }, offersOf(tool, suppliers, config)),
    );
    this.builtIn = { suppliers, tools };
    this.setSources([]);
  }

  get builtInNames(): string[] {
    return this.builtIn.tools.map(({ definition }) => definition.name);
  }

  /** Replaces the operator's own tools. Each has its source as its one provider. */
  setSources(sources: Supplier[]): void {
    const imported = sources.flatMap((source) =>
      source.provider.adapters.map((adapter) => register(adapter.tool, [{ ...source, adapter }])),
    );
    const all = [...this.builtIn.tools, ...imported];
    const tools = all.map(({ descriptor }) => descriptor);
    this.suppliers = [...this.builtIn.suppliers, ...sources];
    this.tools = new Map(all.map((tool) => [canonicalToolName(tool.definition.name), tool]));
    this.catalog = { version: createHash('sha256').update(encode(tools)).digest('base64url'), tools };
  }

  find(name: string): RegisteredTool {
    const tool = this.tools.get(canonicalToolName(name));
    if (!tool) throw toolNotFound();
    return tool;
  }

  describe(knownVersion: string | undefined): ToolCatalog {
    return knownVersion === this.catalog.version ? { version: knownVersion } : this.catalog;
  }
}

function register(definition: ToolDefinition, offers: Offer[]): RegisteredTool {
  const example = definition.imported ? {} : definition.input.parse(definition.example);
  const providers = offers.map((offer) => ({
    id: offer.provider.id,
    description: offer.provider.description,
    features: offer.adapter.features ?? [],
    costPerCallNanoUsd: offer.adapter.quote(example, offer.prices).priceNanoUsd,
    onCredits: servesOnCredits(offer),
  }));
  return { definition, descriptor: describeTool(definition, providers), offers };
}
