import { isRecord, type JsonSchema } from '@toolbooth/contracts';

const NUMBER = /^[+-]?\d{1,20}(\.\d{1,20})?$/;

/** A name without its case and separators, so that `Research Paper` meets `research_paper`. */
export function bare(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

export interface Leniency {
  /** To a source's tool, an empty text may mean something, such as clearing a field. */
  keepsBlankText?: boolean;
}

/** Strict function calling sends null, and models send a blank, for whatever is unset. */
export function isUnset(
  value: unknown,
  schema: JsonSchema | undefined,
  required: boolean,
  { keepsBlankText }: Leniency,
): boolean {
  if (value === undefined) return true;
  if (value === null) return !schema?.type?.includes('null');
  if (keepsBlankText && schema && soleTypeOf(schema) === 'string' && !schema.enum && !schema.format)
    return false;
  return !required && typeof value === 'string' && value.trim() === '';
}

/** Turns a value as an agent wrote it into what its schema asks for. What cannot be turned is left for validation. */
export function coerce(value: unknown, schema: JsonSchema, leniency: Leniency): unknown {
  switch (soleTypeOf(schema)) {
    case 'integer':
    case 'number':
      return typeof value === 'string' && NUMBER.test(value.trim()) ? Number(value) : value;
    case 'boolean':
      return toBoolean(value);
    case 'array':
      return toArray(value, schema.items ?? {}, leniency);
    case 'object':
      return toObject(value, schema, leniency);
    case 'string':
      return toText(value, schema.enum);
    default:
      return typeof value === 'string' ? toText(value, schema.enum) : value;
  }
}

/** Where a schema admits several types, the caller's choice among them is not ours to change. */
function soleTypeOf({ type }: JsonSchema): string | undefined {
  if (!Array.isArray(type)) return type;
  const types = type.filter((each) => each !== 'null');
  return types.length === 1 ? types[0] : undefined;
}

export function fromJsonText(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function toBoolean(value: unknown): unknown {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : value;
  if (word === 'true' || word === 1) return true;
  return word === 'false' || word === 0 ? false : value;
}

function toText(value: unknown, choices: unknown[] | undefined): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const text = String(value).replaceAll('\0', '').toWellFormed();
  if (!choices || choices.includes(text)) return text;
  const written = bare(text);
  return choices.find((choice) => typeof choice === 'string' && bare(choice) === written) ?? text;
}

function toArray(value: unknown, items: JsonSchema, leniency: Leniency): unknown {
  const parsed = fromJsonText(value);
  if (Array.isArray(parsed)) return parsed.map((item) => coerce(item, items, leniency));
  if (typeof parsed !== 'string') return value;
  // Commas part a list of domains, paths or numbers. In any other text they may belong to the text.
  const pieces = parsed
    .split(',')
    .map((piece) => piece.trim())
    .filter(Boolean);
  const list = pieces.every((piece) => /^[\w*.:/-]+$/.test(piece)) ? pieces : [parsed];
  return list.map((item) => coerce(item, items, leniency));
}

function toObject(value: unknown, { properties, required = [] }: JsonSchema, leniency: Leniency): unknown {
  const parsed = fromJsonText(value);
  if (!isRecord(parsed) || !properties) return parsed;
  return Object.fromEntries(
    Object.entries(parsed).flatMap(([name, member]) => {
      const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
      if (!schema) return [[name, member]];
      return isUnset(member, schema, required.includes(name), leniency)
        ? []
        : [[name, coerce(member, schema, leniency)]];
    }),
  );
}
