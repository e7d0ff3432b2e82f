import type { JsonSchema, NanoUsd, ToolPages, ToolDescriptor, UseCase } from '@toolbooth/contracts';
import { z } from 'zod';

/** The most that a call may cost on credits: `base`, plus `perUnit` for each result or page asked for. */
export interface Cap<Args> {
  base: NanoUsd;
  perUnit?: NanoUsd;
  units?(args: Args): number;
  /** How far the cap may be lowered for a caller who cannot cover it. */
  min: NanoUsd;
}

/** `Raw` is what an adapter hands back: the provider's answer in our field names, not yet cut or filtered. */
export interface ToolDefinition<Args = unknown, Raw = unknown, Result extends object = object> {
  name: string;
  title: string;
  /** Written for a model that is choosing among tools. */
  description: string;
  input: z.ZodType<Args>;
  output: z.ZodType<Result>;
  /** Set for a tool of one of the operator's sources, which publishes that source's schemas. */
  imported?: Pick<ToolDescriptor, 'annotations' | 'serves'> & {
    sourceId: string;
    inputSchema: JsonSchema;
    /** What arguments are checked against. It allows all that the source's own schema does. */
    argumentSchema: JsonSchema;
    outputSchema: JsonSchema;
    givesContentBlocks: boolean;
    /** Whether it acts on the caller's own account at the source. */
    actsAsPerson?: boolean;
  };
  /** A cheap, valid call: for the docs, the playground, the doctor and the benchmark. */
  example: Record<string, unknown>;
  /** Arguments that only some providers take. Those that take them go first, and the others add a note. */
  providerOptions?: string[];
  useCases: UseCase[];
  tags: string[];
  /** Set if a call can change something outside Toolbooth. */
  hasSideEffects?: true;
  /** Set if it reads the web, so that domain rules hold for it. */
  pages?: ToolPages;
  job?: { estimatedSeconds: number; maxSeconds: number };
  /** Without one, the cap is the highest of the routes' prices for the call, and its minimum is the lowest. */
  cap?: Cap<Args> | 'never lowered';
  /** Whether the call is about people or companies, and so is never cached and its arguments never stored. */
  isSensitive?(args: Args): boolean;
  /** Gives every provider's raw result the same shape: hard filters, list lengths, text cut to size. */
  normalize(raw: Raw, args: Args, note: (text: string) => void): Result;
}

export type ArgsOf<Tool> = Tool extends ToolDefinition<infer Args> ? Args : never;
export type RawOf<Tool extends ToolDefinition> = Parameters<Tool['normalize']>[0];

const notes = z
  .array(z.string())
  .optional()
  .describe('Where an argument was handled differently, or the result was cut.');

/** A built-in tool. Its result gains `notes`, which the router fills. */
export function defineTool<Args, Raw, Result extends object>(
  definition: ToolDefinition<Args, Raw, Result> & { output: z.ZodObject },
): ToolDefinition<Args, Raw, Result> {
  return { ...definition, output: definition.output.extend({ notes }) as z.ZodType as z.ZodType<Result> };
}
