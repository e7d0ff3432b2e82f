import { createPrivateKey, createPublicKey, generateKeyPairSync, hash, type KeyObject } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus, FollowedCache } from '@toolbooth/bus';
import { DAY_MS } from '@toolbooth/contracts';
import { Sealer } from '@toolbooth/service';
import type { IdentityKey } from '../generated/client.js';
import { Prisma } from '../prisma.js';
import { providerKeyChanges } from '../provider-keys/own-keys.js';

export const IDENTITY_ALGORITHM = 'ES256';

interface SigningKey {
  day: number;
  kid: string;
  privateKey: KeyObject;
  publicJwk: object;
}

export const KEY_OWNER = 'identity key';

/**
 * Each day has its own key, so replicas change over with no message between them. Tomorrow's is already published,
 * for a source that caches the set, and yesterday's still is.
 */
@Injectable()
export class IdentityKeys {
  private readonly cache: FollowedCache<SigningKey[]>;

  constructor(
    private readonly prisma: Prisma,
    private readonly sealer: Sealer,
    bus: Bus,
  ) {
    this.cache = new FollowedCache(bus, providerKeyChanges, 2);
  }

  async current(): Promise<SigningKey> {
    const today = Math.floor(Date.now() / DAY_MS);
    const key = (await this.around(today)).find(({ day }) => day === today);
    if (!key) throw new Error('There is no identity key for today');
    return key;
  }

  async published(): Promise<object[]> {
    return (await this.around(Math.floor(Date.now() / DAY_MS))).map(({ publicJwk }) => publicJwk);
  }

  private around(today: number): SigningKey[] | Promise<SigningKey[]> {
    return this.cache.get(String(today), async () => {
      const { identityKey } = this.prisma;
      await identityKey.createMany({
        data: [today, today + 1].map((day) => this.generate(day)),
        skipDuplicates: true,
      });
      await identityKey.deleteMany({ where: { day: { lt: today - 1 } } });
      const rows = await identityKey.findMany({ orderBy: { day: 'asc' } });
      return { value: rows.map((row) => this.open(row)), topics: [] };
    });
  }

  private generate(day: number): IdentityKey {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    return { day, sealedKey: this.sealer.seal(pem, KEY_OWNER) };
  }

  private open({ day, sealedKey }: IdentityKey): SigningKey {
    const privateKey = createPrivateKey(this.sealer.open(sealedKey, KEY_OWNER));
    const jwk = createPublicKey(privateKey).export({ format: 'jwk' });
    const kid = hash('sha256', `${jwk.x}.${jwk.y}`, 'base64url').slice(0, 16);
    return { day, kid, privateKey, publicJwk: { ...jwk, kid, alg: IDENTITY_ALGORITHM, use: 'sig' } };
  }
}
