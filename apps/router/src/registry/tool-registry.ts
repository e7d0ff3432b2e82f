import { createHash } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { builtInTools, inputJsonSchema, outputJsonSchema, type ToolDefinition } from '@toolbooth/catalog';
import {
  canonicalToolName,
  stringifyWithUsd,
  type ToolCatalog,
  type ToolDescriptor,
  toolNotFound,
} from '@toolbooth/contracts';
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
  readonly suppliers: Supplier[];
  private readonly tools = new Map<string, RegisteredTool>();
  private readonly catalog: Required<ToolCatalog>;

  constructor(@Inject(SETTINGS) settings: RouterSettings) {
    const config = settings.TOOLBOOTH_CONFIG;
    this.suppliers = builtInSuppliers(settings);
    for (const tool of builtInTools) {
      const offers = offersOf(tool, this.suppliers, config);
      const definition = { ...tool, cap: capOf(tool, config) };
      this.tools.set(tool.name, { definition, descriptor: describe(definition, offers), offers });
    }
    const tools = [...this.tools.values()].map(({ descriptor }) => descriptor);
    this.catalog = {
      version: createHash('sha256').update(stringifyWithUsd(tools)).digest('base64url'),
      tools,
    };
  }

  find(name: string): RegisteredTool {
    const tool = this.tools.get(name) ?? this.tools.get(canonicalToolName(name));
    if (!tool) throw toolNotFound();
    return tool;
  }

  describe(knownVersion: string | undefined): ToolCatalog {
    return knownVersion === this.catalog.version ? { version: knownVersion } : this.catalog;
  }
}

function describe(tool: ToolDefinition, offers: Offer[]): ToolDescriptor {
  const example = tool.input.parse(tool.example);
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: inputJsonSchema(tool),
    outputSchema: outputJsonSchema(tool),
    example: tool.example,
    useCases: tool.useCases,
    tags: tool.tags,
    readOnly: !tool.mayChangeThings,
    job: tool.job ? { estimatedSeconds: tool.job.estimatedSeconds } : null,
    providers: offers.map((offer) => ({
      id: offer.provider.id,
      description: offer.provider.description,
      features: offer.adapter.features ?? [],
      costPerCallNanoUsd: offer.adapter.quote(example, offer.prices).priceNanoUsd,
      onCredits: servesOnCredits(offer),
    })),
  };
}
