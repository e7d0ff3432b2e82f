import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import scalar from '@scalar/fastify-api-reference';
import { CatalogModule } from '@toolbooth/gateway';
import type { FastifyInstance } from 'fastify';
import { DOCUMENT_PATH, OpenApiController } from './openapi.controller.js';
import { OpenApiService } from './openapi.service.js';

/** Scalar's own faint grey and method colors are hard to read. */
const CONTRAST_CSS = `
  body.light-mode, body.dark-mode {
    --scalar-color-3: var(--scalar-color-2);
    --scalar-sidebar-search-color: var(--scalar-color-2);
  }
  body.light-mode {
    --scalar-color-green: #047047;
    --scalar-color-blue: #0063a0;
    --scalar-color-red: #c00005;
    --scalar-color-orange: #a84300;
    --scalar-color-yellow: #7a6200;
  }`;

/** Scalar's page names no language, and it runs `onLoaded` in the browser. */
declare const document: { documentElement: { lang: string } };

/** Serves the document, and `/docs`, which shows it and loads nothing from other hosts. */
@Module({ imports: [CatalogModule], controllers: [OpenApiController], providers: [OpenApiService] })
export class OpenApiModule implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register(scalar, {
      routePrefix: '/docs',
      configuration: {
        url: DOCUMENT_PATH,
        pageTitle: 'Toolbooth API',
        withDefaultFonts: false,
        telemetry: false,
        showDeveloperTools: 'never',
        hideClientButton: true,
        orderSchemaPropertiesBy: 'preserve',
        agent: { disabled: true },
        mcp: { disabled: true },
        customCss: CONTRAST_CSS,
        onLoaded: () => void (document.documentElement.lang = 'en'),
      },
    });
  }
}
