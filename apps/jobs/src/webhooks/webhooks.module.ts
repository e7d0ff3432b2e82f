import { Module } from '@nestjs/common';
import { Egress } from '@toolbooth/egress';
import { fromSettings, Sealer } from '@toolbooth/service';
import { QueuesModule } from '../queues/queues.module.js';
import { DeliveriesService } from './deliveries.service.js';
import { SenderService } from './sender.service.js';
import { WebhooksController } from './webhooks.controller.js';
import { WebhooksService } from './webhooks.service.js';

@Module({
  imports: [QueuesModule],
  controllers: [WebhooksController],
  providers: [fromSettings(Egress), fromSettings(Sealer), DeliveriesService, SenderService, WebhooksService],
  exports: [DeliveriesService],
})
export class WebhooksModule {}
