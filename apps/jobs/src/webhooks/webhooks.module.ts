import { Module } from '@nestjs/common';
import { Egress } from '@toolbooth/egress';
import { Sealer, SETTINGS } from '@toolbooth/service';
import { QueuesModule } from '../queues/queues.module.js';
import type { JobsSettings } from '../settings.js';
import { DeliveriesService } from './deliveries.service.js';
import { SenderService } from './sender.service.js';
import { WebhooksController } from './webhooks.controller.js';
import { WebhooksService } from './webhooks.service.js';

@Module({
  imports: [QueuesModule],
  controllers: [WebhooksController],
  providers: [
    { provide: Egress, inject: [SETTINGS], useFactory: (settings: JobsSettings) => new Egress(settings) },
    { provide: Sealer, inject: [SETTINGS], useFactory: (settings: JobsSettings) => new Sealer(settings) },
    DeliveriesService,
    SenderService,
    WebhooksService,
  ],
  exports: [DeliveriesService],
})
export class WebhooksModule {}
