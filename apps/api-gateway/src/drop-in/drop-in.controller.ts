import { Controller, Param, Res } from '@nestjs/common';
import type { Spender } from '@toolbooth/contracts';
import { CurrentCaller } from '@toolbooth/gateway';
import type { FastifyReply } from 'fastify';
import { RestCallsService } from '../calls/rest-calls.service.js';
import { Route } from '../routing/endpoint.js';
import { DROP_IN_PATHS, FIRECRAWL_PATHS } from './addresses.js';
import { DropInService } from './drop-in.service.js';
import { toCancellation, toCrawlStatus } from './firecrawl.js';

@Controller(DROP_IN_PATHS)
export class DropInController {
  constructor(private readonly dropIns: DropInService) {}

  @Route({ method: 'POST', path: ':call', access: 'spender' })
  call(@Param('call') name: string, @Res() reply: FastifyReply): Promise<void> {
    return this.dropIns.answer(name, reply);
  }
}

@Controller(FIRECRAWL_PATHS)
export class FirecrawlJobsController {
  constructor(private readonly calls: RestCallsService) {}

  @Route({ method: 'GET', path: 'crawl/:id', access: 'spender' })
  async getCrawl(
    @CurrentCaller() spender: Spender,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    return toCrawlStatus(await this.calls.getJob(spender, id, reply));
  }

  @Route({ method: 'DELETE', path: 'crawl/:id', access: 'spender' })
  async cancelCrawl(
    @CurrentCaller() spender: Spender,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    return toCancellation(await this.calls.cancelJob(spender, id, reply));
  }
}
