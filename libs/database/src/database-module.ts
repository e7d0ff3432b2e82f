import { type DynamicModule, Module, type Type } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { Health, LOG, type Logger, SETTINGS } from '@toolbooth/service';
import { z } from 'zod';
import { explainConnectionError } from './connection-errors.js';
import { Database, type DatabaseOptions } from './database.js';

/** Spread these into the settings of a service that has a database. */
export const databaseSettings = {
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be an address such as postgres://user:password@host/database')
    .describe('Postgres 15 or later. Each service keeps to a schema of its own.'),
  TOOLBOOTH_DATABASE_POOL_SIZE: z.coerce
    .number()
    .int()
    .min(2)
    .default(10)
    .describe('The most connections that one replica opens.'),
};
type DatabaseSettings = z.output<z.ZodObject<typeof databaseSettings>>;

type Storage = Pick<DatabaseOptions, 'schema' | 'migrations'>;

const storageByModule = new WeakMap<object, Storage>();

/** The schema that a service's root module owns, for migrating without starting the service. */
export function storageOf(serviceModule: Type): Storage | undefined {
  const imports = (Reflect.getMetadata('imports', serviceModule) ?? []) as object[];
  return imports.map((imported) => storageByModule.get(imported)).find(Boolean);
}

@Module({})
export class DatabaseModule {
  /** Gives every module of a service its migrated `Database` and its Prisma client. */
  static owning(options: Storage & { prisma: Type }): DynamicModule {
    const open = async (
      settings: DatabaseSettings,
      log: Logger,
      health: Health,
      bus: Bus,
    ): Promise<Database> => {
      const { DATABASE_URL: url, TOOLBOOTH_DATABASE_POOL_SIZE: poolSize } = settings;
      const database = await Database.open({ ...options, url, poolSize, log });
      health.require(() => database.ping());
      bus.explainErrors(explainConnectionError);
      return database;
    };
    const owned = {
      module: DatabaseModule,
      global: true,
      providers: [
        { provide: Database, inject: [SETTINGS, LOG, Health, Bus], useFactory: open },
        options.prisma,
      ],
      exports: [Database, options.prisma],
    };
    storageByModule.set(owned, options);
    return owned;
  }
}
