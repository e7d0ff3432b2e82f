import { Inject, Injectable } from '@nestjs/common';
import { DAY_MS, HOUR_MS } from '@toolbooth/contracts';
import { Sealer, SETTINGS } from '@toolbooth/service';
import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { accessEndsAt } from '../apps/app-access.js';
import { AppsService } from '../apps/apps.service.js';
import type { OauthRecord } from '../generated/client.js';
import { hashOf } from '../secrets/secrets.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, violates } from '../storage/prisma.js';
import { fromNow } from '../time.js';
import { deleteOldestTokens, extendApp } from './oauth.repository.js';
import { resourceOf, SCOPE } from './resources.js';

const UNUSED_CLIENT_MS = 7 * DAY_MS;
const IDLE_CLIENT_MS = 365 * DAY_MS;
/** A device that polls late should hear that its code expired, not that it never existed. */
const EXPIRED_DEVICE_CODE_KEPT_MS = HOUR_MS;
/** A code that comes again this soon lost a race. It is refused, but does not end the winner's access. */
const CODE_RACE_MS = 5000;

/** The library must get a device code back from these, so it is sealed rather than hashed. */
const SEALED_KINDS = ['DeviceCode', 'Interaction'];

/** Where the library keeps its clients, codes and tokens. Its grants are the connected apps themselves. */
@Injectable()
export class OauthStoreService {
  constructor(
    private readonly prisma: Prisma,
    private readonly apps: AppsService,
    private readonly sealer: Sealer,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  adapterFor(kind: string): Adapter {
    return {
      upsert: (id, payload, seconds) => this.save(kind, id, payload, seconds),
      find: (id) => (kind === 'Grant' ? this.findGrant(id) : this.find(kind, id)),
      findByUserCode: async (userCode) => {
        const where = { kind, userCode: hashOf(userCode) };
        return this.read(await this.prisma.oauthRecord.findFirst({ where, orderBy: { expiresAt: 'desc' } }));
      },
      consume: (id) => this.consume(kind, id),
      destroy: (id) => (kind === 'Grant' ? this.apps.revokeGrant(id) : this.delete(kind, id)),
      // The library asks this only of sessions with an account, and none is stored with one.
      findByUid: () => Promise.resolve(undefined),
      // The library destroys the grant at the same time, and Postgres deletes its tokens with it.
      revokeByGrantId: () => Promise.resolve(),
    };
  }

  async save(kind: string, id: string, payload: AdapterPayload, seconds?: number): Promise<void> {
    const idHash = hashOf(id);
    const json = JSON.stringify(storedPart(kind, payload));
    const ttlMs = kind === 'Client' ? UNUSED_CLIENT_MS : (seconds ?? 0) * 1000;
    const data = {
      payload: SEALED_KINDS.includes(kind) ? this.sealer.seal(json, idHash) : json,
      appId: payload.grantId,
      userCode: payload.userCode && hashOf(payload.userCode),
      expiresAt: fromNow(ttlMs + (kind === 'DeviceCode' ? EXPIRED_DEVICE_CODE_KEPT_MS : 0)),
    };
    await this.prisma.oauthRecord
      .upsert({ where: { kind_idHash: { kind, idHash } }, create: { kind, idHash, ...data }, update: data })
      .catch((error: unknown) => {
        throw violates(error, 'foreignKey') ? new errors.InvalidGrant('the app was disconnected') : error;
      });
    if (kind === 'AccessToken' || kind === 'RefreshToken')
      await this.onTokenIssued(kind, payload, data.expiresAt);
  }

  async find(kind: string, id: string): Promise<AdapterPayload | undefined> {
    const payload = this.read(
      await this.prisma.oauthRecord.findUnique({ where: { kind_idHash: { kind, idHash: hashOf(id) } } }),
    );
    return payload && kind !== 'Client' ? { ...payload, jti: id } : payload;
  }

  private read(record: OauthRecord | null): AdapterPayload | undefined {
    if (!record || record.expiresAt <= new Date()) return undefined;
    const { kind, idHash, payload, consumedAt } = record;
    const stored = JSON.parse(
      SEALED_KINDS.includes(kind) ? this.sealer.open(payload, idHash) : payload,
    ) as AdapterPayload;
    // Once the library sees `consumed`, it takes the request for a replay and revokes the grant.
    const graceMs =
      kind === 'RefreshToken' ? this.settings.TOOLBOOTH_OAUTH_REFRESH_GRACE_SECONDS * 1000 : CODE_RACE_MS;
    return consumedAt && consumedAt <= fromNow(-graceMs)
      ? { ...stored, consumed: toSeconds(consumedAt) }
      : stored;
  }

  /** The library reads a code and then consumes it, so this is where one of several racing requests wins. */
  private async consume(kind: string, id: string): Promise<void> {
    const where = { kind, idHash: hashOf(id), consumedAt: null };
    const { count } = await this.prisma.oauthRecord.updateMany({ where, data: { consumedAt: new Date() } });
    if (count === 0 && kind !== 'RefreshToken') throw new errors.InvalidGrant('the code was already used');
  }

  private async delete(kind: string, id: string): Promise<void> {
    await this.prisma.oauthRecord.deleteMany({ where: { kind, idHash: hashOf(id) } });
  }

  /** An app lasts as long as its newest token, and its client well beyond. */
  private async onTokenIssued(
    kind: string,
    { grantId = '', clientId = '' }: AdapterPayload,
    until: Date,
  ): Promise<void> {
    await extendApp(this.prisma, grantId, until);
    await deleteOldestTokens(this.prisma, grantId, kind);
    const where = { kind: 'Client', idHash: hashOf(clientId) };
    await this.prisma.oauthRecord.updateMany({ where, data: { expiresAt: fromNow(IDLE_CLIENT_MS) } });
  }

  /** An archived project's apps can still refresh, so they work again once it is restored. Their calls are refused. */
  private async findGrant(id: string): Promise<AdapterPayload | undefined> {
    const app = await this.prisma.connectedApp.findFirst({
      where: { id, membership: { user: { disabled: false } } },
    });
    if (!app) return undefined;
    return {
      jti: id,
      accountId: app.userId,
      clientId: app.clientId,
      exp: toSeconds(accessEndsAt(app, this.settings)),
      openid: { scope: SCOPE },
      resources: { [resourceOf(app.clientId, this.settings.TOOLBOOTH_PUBLIC_URL)]: SCOPE },
    };
  }
}

function storedPart(kind: string, payload: AdapterPayload): AdapterPayload {
  if (SEALED_KINDS.includes(kind)) return payload;
  // Who is signed in is for our own session to say. Forgetting it here makes every sign-in ask for consent.
  if (kind === 'Session') return { uid: payload.uid, exp: payload.exp, state: payload.state };
  // `jti` is the token itself.
  return {
    ...payload,
    jti: undefined,
    client_secret: payload.client_secret && hashOf(payload.client_secret),
  };
}

function toSeconds(date: Date): number {
  return Math.floor(date.getTime() / 1000);
}
