import { Injectable } from '@nestjs/common';
import type { ToolDescriptor } from '@toolbooth/contracts';
import { CatalogService } from '@toolbooth/gateway';
import { openApiDocument } from './document.js';

@Injectable()
export class OpenApiService {
  private readonly documents = new WeakMap<ToolDescriptor[], string>();

  constructor(private readonly catalog: CatalogService) {}

  async json(): Promise<string> {
    const tools = await this.catalog.all();
    // The document is public, so it leaves out the tools of the operator's sources.
    const document =
      this.documents.get(tools) ??
      JSON.stringify(openApiDocument(tools.filter(({ sourceId }) => !sourceId)), withoutLowestInteger);
    this.documents.set(tools, document);
    return document;
  }
}

/** zod gives every integer this minimum, which a viewer then shows as its example. */
function withoutLowestInteger(_key: string, value: unknown): unknown {
  return value === Number.MIN_SAFE_INTEGER ? undefined : value;
}
