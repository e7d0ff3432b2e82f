import { Agent, type Dispatcher } from 'undici';

export interface EgressSettings {
  TOOLBOOTH_EGRESS_ALLOW: string[];
  HTTPS_PROXY?: string;
  HTTP_PROXY?: string;
  NO_PROXY?: string;
}

/** A service's ways out. Each keeps one connection pool per origin. */
export class Egress {
  /** For addresses that the operator set. */
  readonly trusted: Dispatcher = new Agent();

  constructor(readonly settings: EgressSettings) {}

  async close(): Promise<void> {
    await this.trusted.destroy();
  }
}
