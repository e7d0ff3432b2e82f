import { Inject, Injectable } from '@nestjs/common';
import { LOG, type Logger, Metrics } from '@toolbooth/service';
import type { Route } from './route.js';

/** What operators see of attempts on providers. Own keys are told apart, since their faults are not the operator's. */
@Injectable()
export class AttemptWatch {
  private readonly attempts;
  private readonly seconds;

  constructor(
    metrics: Metrics,
    @Inject(LOG) private readonly log: Logger,
  ) {
    this.attempts = metrics.counter('toolbooth_provider_attempts_total', 'Attempts on providers.', [
      'provider',
      'billing_mode',
      'outcome',
    ]);
    this.seconds = metrics.seconds('toolbooth_provider_seconds', 'How long providers take to answer.', [
      'provider',
    ]);
  }

  answered(route: Route, latencyMs: number): void {
    this.count(route, 'ok');
    this.seconds({ provider: route.offer.provider.id }, latencyMs / 1000);
  }

  count({ offer, byok }: Route, outcome: string): void {
    this.attempts({ provider: offer.provider.id, billing_mode: byok ? 'byok' : 'credits', outcome }, 1);
  }

  rested({ offer, byok }: Route, kind: string): void {
    if (!byok)
      this.log.warn(
        { provider: offer.provider.id, kind },
        'A provider keeps failing, and is tried last for now',
      );
  }
}
