import type { Provider } from '@nestjs/common';
import type { z } from 'zod';

export type Environment = Record<string, string | undefined>;

/** The injection token of a service's parsed settings. */
export const SETTINGS = Symbol('settings');

/** Provides a class that is constructed from the service's settings alone. */
export function fromSettings(Class: new (settings: never) => object): Provider {
  return { provide: Class, inject: [SETTINGS], useFactory: (settings: never) => new Class(settings) };
}

/** A problem that the operator can fix. It is shown as a message, with no stack. */
export class StartupError extends Error {}

/** A variable that is set but empty counts as unset, as Compose and Helm leave them so. */
export function withoutBlanks(environment: Environment): Environment {
  return Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

export function readSettings<Settings>(schema: z.ZodType<Settings>, environment: Environment): Settings {
  const parsed = schema.safeParse(withoutBlanks(environment), {
    error: (issue) => (issue.input === undefined ? 'must be set' : undefined),
  });
  if (parsed.success) return parsed.data;
  throw new StartupError(
    parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'),
  );
}
