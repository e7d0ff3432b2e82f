import { z } from 'zod';

export const text = z.string().min(1);

export const webUrl = z.url({ protocol: /^https?$/ });

export const jsonObject = z.record(z.string(), z.unknown());

export const between = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);

/** A whole number in a query string or a header. */
export const digits = (min: number, max: number): z.ZodType<number> =>
  z.coerce.number().int().min(min).max(max);

export const regexes = z.array(
  z.string().transform((source, context) => {
    try {
      return new RegExp(source);
    } catch {
      context.addIssue('not a regular expression');
      return z.NEVER;
    }
  }),
);

/** Fields that the provider takes and that change nothing in a simulated answer. */
export function accepted<Name extends string>(...names: Name[]): Record<Name, z.ZodOptional<z.ZodUnknown>> {
  const fields = names.map((name) => [name, z.unknown().optional()]);
  return Object.fromEntries(fields) as Record<Name, z.ZodOptional<z.ZodUnknown>>;
}

export const keyOf = <Key extends string>(table: Record<Key, unknown>): z.ZodType<Key> =>
  z.enum(Object.keys(table) as Key[]);
