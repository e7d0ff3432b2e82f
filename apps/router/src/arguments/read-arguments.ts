import type { ToolDefinition } from '@toolbooth/catalog';
import { isRecord, type JsonSchema, ToolboothError } from '@toolbooth/contracts';
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { bare, coerce, fromJsonText, isUnset } from './coerce.js';
import { findProblem } from './find-problem.js';
import { repair } from './repair.js';

type Args = Record<string, unknown>;

interface Cleaned {
  cleaned: Args;
  dropped: string[];
}

const MAX_ARGUMENTS = 200;
const MAX_NAME_SHOWN = 64;
/** One edit already makes another word of a name this short. */
const SHORT_NAME = 4;
const MAX_NAMES_IN_NOTE = 10;

interface ReadArguments {
  args: unknown;
  notes: string[];
}

/** Reads arguments as agents really send them, guided by the published schema, and then validates them. */
export function readArguments(
  written: unknown,
  published: JsonSchema,
  { input, imported }: ToolDefinition,
): ReadArguments {
  const given = fromJsonText(written ?? {});
  if (!isRecord(given)) throw invalid([], 'must be an object, such as {"query": "tide tables"}');
  const { cleaned, dropped } = imported
    ? cleanForSource(given, published, imported.argumentSchema)
    : cleanForBuiltIn(given, published);

  const parsed = input.safeParse(cleaned);
  if (!parsed.success) throw explain(parsed.error, cleaned);
  const shown = dropped.slice(0, MAX_NAMES_IN_NOTE).join(', ');
  return {
    args: parsed.data,
    notes: shown ? [`These arguments are unknown and were ignored: ${shown}.`] : [],
  };
}

function cleanForBuiltIn(given: Args, { properties = {}, required = [] }: JsonSchema): Cleaned {
  const names = Object.keys(given);
  if (names.length > MAX_ARGUMENTS) throw invalid([], `may hold at most ${MAX_ARGUMENTS} names`);
  const cleaned: Args = {};
  const dropped: string[] = [];
  for (const name of names) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (isUnset(given[name], schema, required.includes(name))) continue;
    if (schema) cleaned[name] = coerce(given[name], schema);
    else dropped.push(refuseIfMisspelt(name, Object.keys(properties)));
  }
  return { cleaned, dropped };
}

/** Nothing that the source's schema allows is changed or dropped. */
function cleanForSource(given: Args, { properties = {} }: JsonSchema, schema: JsonSchema): Cleaned {
  const isKnown = (name: string): boolean => Object.hasOwn(properties, name);
  const unknown = Object.keys(given).filter(
    (name) => !isKnown(name) && !isUnset(given[name], undefined, false),
  );
  const isClosed = schema.additionalProperties === false;
  if (isClosed && unknown.length > MAX_ARGUMENTS)
    throw invalid([], `may hold at most ${MAX_ARGUMENTS} unknown names`);
  const dropped = isClosed ? unknown.map((name) => refuseIfMisspelt(name, Object.keys(properties))) : [];
  // Most servers say nothing of other names and then ignore them, so an obvious typo is still refused.
  if (schema.additionalProperties === undefined && unknown.length > 0) {
    const missing = Object.keys(properties).filter(
      (name) => name.length > SHORT_NAME && !Object.hasOwn(given, name),
    );
    for (const name of unknown.slice(0, MAX_ARGUMENTS)) refuseIfMisspelt(name, missing);
  }

  const kept = isClosed ? Object.fromEntries(Object.entries(given).filter(([name]) => isKnown(name))) : given;
  const cleaned = repair(kept, schema) as Args;
  const problem = findProblem(cleaned, schema);
  if (problem) throw invalid(problem.path.map(shownName), problem.message);
  return { cleaned, dropped };
}

function shownName(written: string): string {
  return written.slice(0, MAX_NAME_SHOWN).replaceAll('\0', '').toWellFormed();
}

/** Dropping a misspelt filter would silently widen the call, and bill for it. */
function refuseIfMisspelt(written: string, known: string[]): string {
  const name = shownName(written);
  const [nearest] = known
    .map((candidate) => ({ candidate, edits: distance(bare(name), bare(candidate)) }))
    .filter(({ candidate, edits }) => edits <= (candidate.length > SHORT_NAME ? 2 : 1))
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
