import { Controller, Get } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { Sealer } from '@toolbooth/service';
import { CurrentVisit, type Visit } from '../pages/visit.js';
import { BrowserSessions } from '../sign-in/browser-sessions.js';
import { fromNow, MINUTE_MS } from '../time.js';
import { IdentityProvider, type SsoChecks } from './identity-provider.js';
import { SsoAccounts } from './sso-accounts.js';

const TRIP_COOKIE = 'toolbooth_sso';
const TRIP_MS = 15 * MINUTE_MS;

interface Trip {
  checks: SsoChecks;
  returnTo: string;
}

@Controller('auth/sso')
export class SsoController {
  constructor(
    private readonly provider: IdentityProvider,
    private readonly accounts: SsoAccounts,
    private readonly browsers: BrowserSessions,
    private readonly sealer: Sealer,
  ) {}

  @Get()
  async leave(@CurrentVisit() visit: Visit): Promise<string> {
    const { url, checks } = await this.provider.begin();
    const trip: Trip = { checks, returnTo: visit.returnTo };
    visit.setCookie(TRIP_COOKIE, this.sealer.seal(JSON.stringify(trip), TRIP_COOKIE), fromNow(TRIP_MS));
    return visit.goTo(url);
  }

  @Get('callback')
  async comeBack(@CurrentVisit() visit: Visit): Promise<string> {
    const { checks, returnTo } = this.tripOf(visit);
    visit.clearCookie(TRIP_COOKIE);
    const identity = await this.provider.finish(visit.request.url, checks);
    await this.browsers.signIn(visit, await this.accounts.admit(identity), 'sso');
    return visit.goTo(returnTo);
  }

  private tripOf(visit: Visit): Trip {
    try {
      return JSON.parse(this.sealer.open(visit.request.cookies[TRIP_COOKIE] ?? '', TRIP_COOKIE)) as Trip;
    } catch {
      throw new ToolboothError(
        'invalid_request',
        'This sign-in has expired, or began in another browser. Start again.',
      );
    }
  }
}
