import { generateKeyPairSync, type JsonWebKey, randomBytes } from 'node:crypto';
import { type Sealer, StartupError } from '@toolbooth/service';
import type { Prisma } from '../storage/prisma.js';

/** The keys that every replica shares. Whichever starts first makes them. */
export class InstallationKeys {
  constructor(
    readonly stamp: string,
    readonly cookies: string,
    readonly signing: JsonWebKey,
  ) {}

  static async load(prisma: Prisma, sealer: Sealer): Promise<InstallationKeys> {
    const agreeOn = async (
      name: string,
      proposal: string,
      { sealed }: { sealed: boolean },
    ): Promise<string> => {
      const data = { name, sealed, value: sealed ? sealer.seal(proposal, name) : proposal };
      await prisma.installationKey.createMany({ data, skipDuplicates: true });
      const { value } = await prisma.installationKey.findUniqueOrThrow({ where: { name } });
      try {
        return sealed ? sealer.open(value, name) : value;
      } catch (error) {
        throw new StartupError(`TOOLBOOTH_MASTER_KEY: ${(error as Error).message}`);
      }
    };
    const random = (): string => randomBytes(32).toString('base64url');
    const signing = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' });

    return new InstallationKeys(
      // The stamp alone opens nothing. It is left unsealed so that API keys outlive a lost master key.
      await agreeOn('stamp', random(), { sealed: false }),
      await agreeOn('cookies', random(), { sealed: true }),
      JSON.parse(await agreeOn('signing', JSON.stringify(signing), { sealed: true })) as JsonWebKey,
    );
  }
}
