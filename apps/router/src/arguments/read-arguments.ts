import { isRecord, type JsonSchema, ToolboothError } from '@toolbooth/contracts';
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { bare, coerce, fromJsonText, isUnset, type Leniency } from './coerce.js';

const MAX_ARGUMENTS = 200;
const LONGEST_NAME_SHOWN = 64;
const MAX_NAMES_IN_NOTE = 10;

export interface ReadArguments {
  args: unknown;
  notes: string[];
}

/** Reads arguments as agents really send them, guided by the published schema, and then validates them. */
export function readArguments(
  written: unknown,
  published: JsonSchema,
  validator: z.ZodType,
  leniency: Leniency = {},
): ReadArguments {
  const given = fromJsonText(written ?? {});
  if (!isRecord(given)) throw invalid([], 'must be an object, such as {"query": "tide tables"}');
  const names = Object.keys(given);
  if (names.length > MAX_ARGUMENTS) throw invalid([], `may hold at most ${MAX_ARGUMENTS} names`);

  const { properties = {}, required = [], additionalProperties = false } = published;
  const cleaned: Record<string, unknown> = {};
  const dropped: string[] = [];
  for (const name of names) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (isUnset(given[name], schema, required.includes(name), leniency)) continue;
    if (schema) cleaned[name] = coerce(given[name], schema, leniency);
    else if (additionalProperties && name !== '__proto__') cleaned[name] = given[name];
    else dropped.push(refuseIfMisspelt(name, Object.keys(properties)));
  }

  const parsed = validator.safeParse(cleaned);
  if (!parsed.success) throw explain(parsed.error, cleaned);
  const shown = dropped.slice(0, MAX_NAMES_IN_NOTE).join(', ');
  return {
    args: parsed.data,
    notes: shown ? [`These arguments are unknown and were ignored: ${shown}.`] : [],
  };
}

/** Dropping a misspelt filter would silently widen the call, and bill for it. */
function refuseIfMisspelt(written: string, known: string[]): string {
  const name = written.slice(0, LONGEST_NAME_SHOWN).replaceAll('\0', '').toWellFormed();
  const [nearest] = known
    .map((candidate) => ({ candidate, edits: distance(bare(name), bare(candidate)) }))
    .filter(({ candidate, edits }) => edits <= (candidate.length > 4 ? 2 : 1))
    .sort((one, other) => one.edits - other.edits);
  if (nearest) throw invalid([name], `is not an argument of this tool. Did you mean "${nearest.candidate}"?`);
  return name;
}

function explain({ issues: [issue] }: z.ZodError, given: Record<string, unknown>): ToolboothError {
  const path = issue?.path.map(String) ?? [];
  const [name] = path;
  if (name !== undefined && path.length === 1 && given[name] === undefined && issue?.code !== 'custom') {
    return invalid(path, 'is required');
  }
  return invalid(path, `is not valid: ${issue?.message.replace(/^Invalid (input|option): /, '') ?? ''}`);
}

function invalid(path: string[], problem: string): ToolboothError {
  const param = ['arguments', ...path].join('.');
  return new ToolboothError(
    'invalid_tool_arguments',
    `${param} ${problem}${/[.?]$/.test(problem) ? '' : '.'}`,
    { param },
  );
}
