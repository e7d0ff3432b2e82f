import { isRecord, type JsonSchema } from '@toolbooth/contracts';
import { entriesOf, type Json, recordsIn } from '../json.js';
import { isNullable, plainKeywordsOf } from './keywords.js';
import { refuseIfBroken } from './resolve-references.js';

const MAX_SCHEMA_CHARS = 40_000;
const MAX_NODES = 2000;
const DEPTHS = [10, 6, 4, 3, 2, 1];
const MAX_DESCRIPTION_LENGTH = { argument: 4000, nested: 600 };

interface Walk {
  /** OpenAPI keeps `readOnly` members out of requests, and its operations are offered whole or not at all. */
  dialect: 'openapi' | 'mcp';
  maxDepth: number;
  nodesLeft: number;
}

/**
 * Copies a source's schema, whose references are resolved and may be circular, into a valid one with few keywords:
 * no references, no `allOf`, and only as deep as fits. It allows every value that the original does, and the source
 * still checks whatever is left out.
 */
export function simplifySchema(schema: unknown, dialect: Walk['dialect']): JsonSchema {
  let simple: JsonSchema = {};
  for (const maxDepth of DEPTHS) {
    const walk = { dialect, maxDepth, nodesLeft: MAX_NODES };
    simple = copy([schema], 0, [], walk);
    if (walk.nodesLeft > 0 && JSON.stringify(simple).length <= MAX_SCHEMA_CHARS) break;
  }
  return simple;
}

/** The given schemas and all that they include with `allOf`. A value must fit every one. */
export function partsOf(schemas: unknown[]): Json[] {
  const parts = new Set(schemas.filter(isRecord));
  for (const { allOf } of parts) for (const part of recordsIn(allOf)) parts.add(part);
  return [...parts];
}

function copy(schemas: unknown[], depth: number, ancestors: unknown[], walk: Walk): JsonSchema {
  const parts = partsOf(schemas);
  if (walk.dialect === 'openapi') parts.forEach(refuseIfBroken);
  const schema = plainKeywordsOf(parts, MAX_DESCRIPTION_LENGTH[depth <= 1 ? 'argument' : 'nested']);
  const isCircular = schemas.every((each) => ancestors.includes(each));
  if (depth >= walk.maxDepth || isCircular || --walk.nodesLeft <= 0) return schema;

  // A subtype often includes the union that lists it.
  const union = parts
    .flatMap(({ anyOf, oneOf }) => [anyOf, oneOf])
    .find((list): list is unknown[] => Array.isArray(list) && list.length > 0 && !ancestors.includes(list));
  const lineage = [...ancestors, ...schemas, union];
  const copyMember = (members: unknown[]): JsonSchema => copy(members, depth + 1, lineage, walk);
  addProperties(schema, parts, copyMember, walk);

  const items = parts.filter((part) => isRecord(part.items) && !part.prefixItems).map((part) => part.items);
  if (items.length > 0) schema.items = copyMember(items);
  // Choices that were cut short may overlap, so "exactly one" becomes "any".
  if (union) {
    schema.anyOf = union.map((branch) => copy([branch], depth, lineage, walk));
    if (isNullable(parts)) schema.anyOf.push({ type: 'null' });
  }
  return schema;
}

function addProperties(
  schema: JsonSchema,
  parts: Json[],
  copyMember: (members: unknown[]) => JsonSchema,
  { dialect }: Walk,
): void {
  const declared = parts.flatMap(({ properties }) => entriesOf(properties));
  const members = Map.groupBy(declared, ([name]) => name);
  const required = new Set(
    parts.flatMap(({ required }) => required).filter((name) => typeof name === 'string'),
  );
  const others = parts.map(otherPropertiesOf).find((each) => each !== undefined);

  const properties = [...new Set([...members.keys(), ...required])].flatMap(
    (name): [string, JsonSchema][] => {
      const schemas = members.get(name)?.map(([, member]) => member) ?? [others];
      const isReadOnly = dialect === 'openapi' && partsOf(schemas).some((part) => part.readOnly === true);
      if (!isReadOnly && !(members.has(name) && schemas.includes(false)))
        return [[name, copyMember(schemas)]];
      required.delete(name);
      return [];
    },
  );
  if (properties.length > 0 || parts.some((part) => isRecord(part.properties)))
    schema.properties = Object.fromEntries(properties);
  if (required.size > 0) schema.required = [...required];
  if (others !== undefined) schema.additionalProperties = isRecord(others) ? copyMember([others]) : others;
}

/** What a schema says of the members that it does not name. */
function otherPropertiesOf({
  additionalProperties: others,
  patternProperties,
}: Json): Json | boolean | undefined {
  if (patternProperties) return true;
  if (isRecord(others)) return Object.keys(others).length === 0 || others;
  return typeof others === 'boolean' ? others : undefined;
}
