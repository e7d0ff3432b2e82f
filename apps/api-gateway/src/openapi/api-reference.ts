import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import scalar from '@scalar/fastify-api-reference';
import type { ToolDescriptor } from '@toolbooth/contracts';
import { JSON_TYPE, ToolCatalog } from '@toolbooth/gateway';
import type { FastifyInstance } from 'fastify';
import { openApiDocument } from './document.js';

/** Serves `/openapi.json`, and `/docs`, which shows it and loads nothing from other hosts. */
@Injectable()
export class ApiReference implements OnModuleInit {
  private readonly documents = new WeakMap<ToolDescriptor[], string>();

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly catalog: ToolCatalog,
  ) {}

  onModuleInit(): void {
    const http = this.host.httpAdapter.getInstance<FastifyInstance>();
    http.get('/openapi.json', async (_request, reply) => reply.type(JSON_TYPE).send(await this.document()));
    void http.register(scalar, {
      routePrefix: '/docs',
      configuration: {
        url: '/openapi.json',
        pageTitle: 'Toolbooth API',
        withDefaultFonts: false,
        telemetry: false,
        showDeveloperTools: 'never',
        hideClientButton: true,
        agent: { disabled: true },
        mcp: { disabled: true },
      },
    });
  }

  private async document(): Promise<string> {
    const tools = await this.catalog.all();
    // Anyone can read this document, and the operator's own tools are not for anyone.
    const document =
      this.documents.get(tools) ?? JSON.stringify(openApiDocument(tools.filter(({ sourceId }) => !sourceId)));
    this.documents.set(tools, document);
    return document;
  }
}
