import { Inject, Injectable } from '@nestjs/common';
import { LOG, type Logger, SETTINGS } from '@toolbooth/service';
import { createTransport, type Transporter } from 'nodemailer';
import type { AuthSettings } from '../settings.js';

/** Short, because someone is waiting for the link that the mail also carries. */
const TIMEOUT_MS = 3000;

export interface MailOutcome {
  /** Whether a mail server took the message. */
  mailed: boolean;
  mail_failed: boolean;
}

@Injectable()
export class MailService {
  private readonly transport: Transporter | undefined;

  constructor(
    @Inject(SETTINGS) { TOOLBOOTH_SMTP_URL: url, TOOLBOOTH_MAIL_FROM: from }: AuthSettings,
    @Inject(LOG) private readonly log: Logger,
  ) {
    const timeouts = {
      connectionTimeout: TIMEOUT_MS,
      greetingTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    };
    this.transport = url === undefined ? undefined : createTransport({ url, ...timeouts }, { from });
  }

  get isEnabled(): boolean {
    return this.transport !== undefined;
  }

  async send(to: string, subject: string, paragraphs: string[]): Promise<MailOutcome> {
    try {
      await this.transport?.sendMail({ to, subject, text: paragraphs.join('\n\n') });
      return { mailed: this.isEnabled, mail_failed: false };
    } catch (error) {
      this.log.error({ err: error }, 'Could not send mail');
      return { mailed: false, mail_failed: true };
    }
  }
}
