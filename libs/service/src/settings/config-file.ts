import { readFileSync } from 'node:fs';
import { type OperatorConfig, operatorConfig } from '@toolbooth/contracts';
import { parse } from 'yaml';
import { z } from 'zod';

/** The path of the operator's YAML file, read into its contents. No path gives the defaults. */
export const configFile = z
  .string()
  .optional()
  .transform((path, context): OperatorConfig => {
    try {
      return operatorConfig.parse(path && parse(readFileSync(path, 'utf8'), { merge: true }));
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      context.addIssue({ code: 'custom', message: `${path ?? ''}: ${cause}` });
      return z.NEVER;
    }
  });
