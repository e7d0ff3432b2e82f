import { isRecord, type JsonSchema } from '@toolbooth/contracts';
import type { Json } from '../json.js';
import { toText } from '../listing.js';

const MAX_CHOICES = 1000;
const LOWER_BOUNDS = ['minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maxLength', 'maxItems', 'maxProperties'];

/** JSON Schema's types, under their own names and those that people write in their place. */
const typeNames = new Map(
  Object.entries({
    string: ['str', 'file'],
    integer: ['int', 'long'],
    number: ['float', 'double'],
    boolean: ['bool'],
    array: ['list'],
    object: ['dict'],
    null: [],
  }).flatMap(([type, others]) => [type, ...others].map((name) => [name, type] as const)),
);

/** The keywords without subschemas, for a value that must fit all of `parts`. An invalid one is left out. */
export function plainKeywordsOf(parts: Json[], maxDescriptionLength: number): JsonSchema {
  const first = (keyword: string): unknown => parts.find((part) => part[keyword] !== undefined)?.[keyword];
  const types = typesOf(parts);
  const isBinary = first('contentMediaType') !== undefined && first('contentEncoding') === undefined;
  const keywords: JsonSchema = {
    type: types && types.length > 1 ? types : types?.[0],
    description: toText(first('description'), maxDescriptionLength) || undefined,
    enum: choicesOf(parts, types),
    default: wasRounded(first('default')) ? undefined : first('default'),
    format: toText(first('format'), 100) || (isBinary ? 'binary' : undefined),
    pattern: validPattern(first('pattern')),
    uniqueItems: first('uniqueItems') === true || undefined,
    ...boundsOf(parts, types?.includes('integer') === true && !types.includes('number')),
  };
  return Object.fromEntries(Object.entries(keywords).filter(([, value]) => value !== undefined));
}

/** As OpenAPI 3.0 and Swagger say that null is allowed. */
export function isNullable(parts: Json[]): boolean {
  return parts.some((part) => part.nullable === true || part['x-nullable'] === true);
}

export function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

function typesOf(parts: Json[]): string[] | undefined {
  const [first, ...others] = parts.flatMap(({ type }) => {
    const names = [type].flat().map((name) => typeNames.get(String(name).toLowerCase()));
    return names.length > 0 && names.every((name) => name !== undefined) ? [names] : [];
  });
  if (!first) return undefined;
  const common = [first, ...others].flat().filter((type) => [first, ...others].every(allowing(type)));
  return [...new Set([...(common.length > 0 ? common : first), ...(isNullable(parts) ? ['null'] : [])])];
}

function allowing(type: string): (types: string[]) => boolean {
  return (types) => types.includes(type) || (type === 'integer' && types.includes('number'));
}

function choicesOf(parts: Json[], types: string[] | undefined): unknown[] | undefined {
  const lists = parts.map((part) => ('const' in part ? [part.const] : part.enum)).filter(Array.isArray);
  const [shortest] = (lists as unknown[][]).sort((one, other) => one.length - other.length);
  if (!shortest || shortest.length > MAX_CHOICES || wasRounded(shortest)) return undefined;
  if (shortest.length === 0 || shortest.some((value) => typeof value === 'object' && value)) return undefined;
  // Choices of another type, such as numbers for a string, would leave nothing that fits.
  if (types && shortest.some((value) => value !== null && !allowing(typeOf(value))(types))) return undefined;
  return [...new Set(isNullable(parts) ? [...shortest, null] : shortest)];
}

/** A document is read with doubles, and a rounded id must not be offered as a choice or a default. */
function wasRounded(value: unknown, depth = 5): boolean {
  if (typeof value === 'number') return !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  if (!Array.isArray(value) && !isRecord(value)) return false;
  return depth === 0 || Object.values(value).some((member) => wasRounded(member, depth - 1));
}

/** Some model APIs refuse exclusive bounds, so each becomes the nearest inclusive one. */
function boundsOf(parts: Json[], isInteger: boolean): JsonSchema {
  const numbers = (keyword: string, among = parts): number[] =>
    among
      .map((part) => part[keyword])
      .map((value) => (typeof value === 'string' && value.trim() ? Number(value) : value))
      .filter((value): value is number => Number.isFinite(value));
  const exclusive = (keyword: string, inclusive: string): number[] => {
    const flagged = parts.filter((part) => part[keyword] === true);
    return [...numbers(keyword), ...numbers(inclusive, flagged)];
  };
  const above = exclusive('exclusiveMinimum', 'minimum').map((each) =>
    isInteger ? Math.floor(each) + 1 : each,
  );
  const below = exclusive('exclusiveMaximum', 'maximum').map((each) =>
    isInteger ? Math.ceil(each) - 1 : each,
  );
  const counts = (keyword: string): number[] =>
    numbers(keyword).filter((count) => Number.isSafeInteger(count) && count >= 0);
  const bounds: [string, number][] = [
    ['minimum', Math.max(...numbers('minimum'), ...above)],
    ['maximum', Math.min(...numbers('maximum'), ...below)],
    ...LOWER_BOUNDS.map((keyword): [string, number] => [keyword, Math.max(...counts(keyword))]),
    ...UPPER_BOUNDS.map((keyword): [string, number] => [keyword, Math.min(...counts(keyword))]),
  ];
  return Object.fromEntries(bounds.filter(([, bound]) => Number.isFinite(bound)));
}

function validPattern(pattern: unknown): string | undefined {
  if (typeof pattern !== 'string') return undefined;
  try {
    new RegExp(pattern, 'u');
    return pattern;
  } catch {
    return undefined;
  }
}
