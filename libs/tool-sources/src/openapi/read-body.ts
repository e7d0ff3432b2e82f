import { isRecord } from '@toolbooth/contracts';
import { entriesOf, type Json, toRecord } from '../json.js';
import { type BodyField, ImportError, type RequestBody, toText } from '../listing.js';
import { refuseIfBroken } from '../schemas/resolve-references.js';
import { partsOf } from '../schemas/simplify-schema.js';
import { fileSchema } from './files.js';
import { essenceOf, FORM_TYPE, isJsonLinesType, isJsonType, isTextType } from './media-types.js';
import { type Input, readStyle } from './read-parameters.js';

type ReadBody = Pick<Input, 'schema'> & { encoding: Omit<RequestBody, 'argument'> };

const MULTIPART_TYPE = 'multipart/form-data';

/** Of several content types, the first that passes one of these, in this order. */
const preferences: ((type: string, media: Json) => boolean)[] = [
  (type, { schema }) => type === MULTIPART_TYPE && fileMembersOf(schema).length > 0,
  (type) => type === 'application/json',
  // A JSON Patch is a list of steps, yet documents often give it the object's schema.
  (type) => isJsonType(type) && !type.includes('json-patch'),
  isJsonType,
  (type) => type === FORM_TYPE,
  (type) => type === MULTIPART_TYPE,
  (type) => type.includes('*'),
  isTextType,
  () => true,
];

export function readBody(declared: unknown): (Input & ReadBody) | undefined {
  refuseIfBroken(declared);
  const { content, description, required } = toRecord(declared);
  const offered = entriesOf(content).map(([type, media]) => [type, toRecord(media)] as const);
  const [chosen] = preferences.flatMap((prefers) =>
    offered.filter(([type, media]) => prefers(essenceOf(type), media)),
  );
  if (!chosen) return undefined;
  const [mediaType, media] = chosen;
  refuseIfBroken(media);
  refuseIfBroken(media.schema);
  if (!/^[\x20-\x7e]+$/.test(mediaType))
    throw new ImportError('The content type of its body is not plain ASCII.');
  return { ...readMedia(mediaType, media), description, required: required === true };
}

function readMedia(written: string, media: Json): ReadBody {
  const { schema } = media;
  const type = essenceOf(written);
  // Text goes out as UTF-8, whatever the document expects.
  const mediaType = written.replace(/(;\s*charset=)[^;]*/i, '$1utf-8');
  const asText = (description: string): ReadBody => ({
    schema: isStructured(schema) || !schema ? { type: 'string', description } : schema,
    encoding: { mediaType: mediaType.replace('*', 'plain') },
  });

  if (type === FORM_TYPE || (type.startsWith('multipart/') && isStructured(schema)))
    return readFields(type, media);
  if (isJsonType(type))
    return { schema, encoding: { mediaType: type.includes('*') ? 'application/json' : mediaType } };
  if (isJsonLinesType(type) && media.itemSchema)
    return { schema: { type: 'array', items: media.itemSchema }, encoding: { mediaType } };
  // JSON is YAML too.
  if ((isJsonLinesType(type) || type.endsWith('yaml')) && isStructured(schema))
    return { schema, encoding: { mediaType } };
  if (isTextType(type)) return asText(`The whole body, as ${type}.`);
  if (['*/*', 'application/*'].includes(type) && !isBinary(schema)) {
    const isText = type === '*/*' && partsOf([schema]).some((part) => part.type === 'string');
    return { schema, encoding: { mediaType: isText ? 'text/plain; charset=utf-8' : 'application/json' } };
  }
  if (type === MULTIPART_TYPE && !isBinary(schema)) return readFields(type, { schema: { type: 'object' } });
  return { schema: fileSchema, encoding: { mediaType, isFile: true } };
}

function readFields(mediaType: string, { schema, encoding }: Json): ReadBody {
  const fields = new Map(entriesOf(encoding).map(([name, each]) => [name, readField(toRecord(each))]));
  const files = mediaType === FORM_TYPE ? [] : fileMembersOf(schema);
  for (const name of files) fields.set(name, { contentType: fields.get(name)?.contentType, isFile: true });
  return {
    schema: files.length > 0 ? withFileMembers(schema, []) : schema,
    encoding: { mediaType, ...(fields.size > 0 && { fields: Object.fromEntries(fields) }) },
  };
}

/** Any of the three fields of a style makes a member travel like a query parameter, and not by its content type. */
function readField(encoding: Json): BodyField {
  if (['style', 'explode', 'allowReserved'].some((field) => field in encoding))
    return { style: readStyle(encoding, 'query') };
  const contentType = toText(encoding.contentType, 200).split(',')[0] ?? '';
  return /^[\x20-\x7e]+$/.test(contentType) ? { contentType } : {};
}

function isStructured(schema: unknown): boolean {
  return partsOf([schema]).some(
    (part) =>
      ['properties', 'oneOf', 'anyOf'].some((keyword) => keyword in part) ||
      [part.type].flat().some((type) => type === 'object' || type === 'array'),
  );
}

function isBinary(schema: unknown): boolean {
  return partsOf([schema]).some((part) => {
    const isRaw = part.contentMediaType !== undefined && part.contentEncoding === undefined;
    return part.format === 'binary' || part.type === 'file' || isRaw;
  });
}

/** A schema's parts and branches, at any depth. */
function variantsOf(schema: unknown): Json[] {
  const variants = new Set(partsOf([schema]));
  for (const { anyOf, oneOf } of variants)
    for (const part of partsOf([anyOf, oneOf].flat())) variants.add(part);
  return [...variants];
}

function holdsFile(member: unknown): boolean {
  return variantsOf(member).some((variant) => isBinary(variant) || isBinary(variant.items));
}

function fileMembersOf(schema: unknown): string[] {
  return variantsOf(schema)
    .flatMap(({ properties }) => entriesOf(properties))
    .filter(([, member]) => holdsFile(member))
    .map(([name]) => name);
}

/** A copy in which each member that holds bytes has the schema of a file, since JSON cannot carry bytes. */
function withFileMembers(schema: unknown, ancestors: unknown[]): unknown {
  if (!isRecord(schema) || ancestors.includes(schema)) return {};
  const copy = { ...schema };
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    const list = schema[keyword];
    if (Array.isArray(list))
      copy[keyword] = list.map((each) => withFileMembers(each, [...ancestors, schema]));
  }
  const members = entriesOf(schema.properties).map(([name, member]) => {
    if (!holdsFile(member)) return [name, member];
    const description = `${toText((member as Json).description)} ${fileSchema.description}`;
    const isList = variantsOf(member).some(({ items }) => isBinary(items));
    return [
      name,
      isList ? { type: 'array', items: fileSchema, description } : { ...fileSchema, description },
    ];
  });
  return { ...copy, properties: Object.fromEntries(members) as Json };
}
