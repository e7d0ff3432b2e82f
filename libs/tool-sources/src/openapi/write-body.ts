import { randomUUID } from 'node:crypto';
import { isRecord } from '@toolbooth/contracts';
import type { BodyField, RequestBody } from '../listing.js';
import { readFile } from './files.js';
import { essenceOf, FORM_TYPE, isJsonLinesType, isJsonType } from './media-types.js';
import { asItIs, encode, escapeFor, type Pair, textOf, toPairs, toQuery, writing } from './styles.js';

interface WrittenBody {
  contentType: string;
  body: string | Buffer;
}

interface Part {
  name: string;
  content: string | Buffer;
  contentType?: string;
  filename?: string;
}

export function writeBody({ mediaType, isFile, fields = {} }: RequestBody, value: unknown): WrittenBody {
  const as = (body: string): WrittenBody => ({ contentType: mediaType, body });
  const eachMember = <Item>(
    object: object,
    write: (name: string, member: unknown, field: BodyField) => Item[],
  ): Item[] =>
    Object.entries(object).flatMap(([name, member]) =>
      writing(name, () =>
        write(name, member, (Object.hasOwn(fields, name) ? fields[name] : undefined) ?? {}),
      ),
    );

  if (isFile) {
    const { bytes, contentType } = readFile(value, mediaType);
    return { contentType, body: bytes };
  }
  if (isJsonType(mediaType)) return as(JSON.stringify(value));
  if (isJsonLinesType(mediaType) && Array.isArray(value))
    return as(value.map((item) => `${JSON.stringify(item)}\n`).join(''));
  if (essenceOf(mediaType) === FORM_TYPE && isRecord(value))
    return as(toQuery(eachMember(value, toFormPairs)));
  if (mediaType.startsWith('multipart/') && typeof value === 'object' && value)
    return toMultipart(mediaType, eachMember(value, toParts));
  return as(textOf(value));
}

function toFormPairs(name: string, value: unknown, field: BodyField): Pair[] {
  if (field.style) return toPairs(name, field.style, value, escapeFor(field.style, 'query'));
  return toParts(name, value, field).map(({ content }) => [encode(name), encode(content.toString())]);
}

/** Unless the document says otherwise, a list is one part for each item, an object is JSON, and the rest is text. */
function toParts(name: string, value: unknown, { style, contentType, isFile }: BodyField): Part[] {
  if (style) return toPairs(name, style, value, asItIs).map(([key, content]) => ({ name: key, content }));
  if (!isFile && isJsonType(contentType ?? ''))
    return [{ name, content: JSON.stringify(value), contentType }];
  return [value].flat().map((item) => {
    if (!isFile) {
      const isStructured = isRecord(item) || Array.isArray(item);
      return {
        name,
        content: textOf(item),
        contentType: contentType ?? (isStructured ? 'application/json' : undefined),
      };
    }
    const file = readFile(item, contentType);
    return { name, content: file.bytes, contentType: file.contentType, filename: file.filename ?? name };
  });
}

/** `FormData` would turn line ends into CRLF, and can give a part a content type only by making it a file. */
function toMultipart(mediaType: string, parts: Part[]): WrittenBody {
  const boundary = `toolbooth-${randomUUID()}`;
  const quoted = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
  const chunks = parts.flatMap(({ name, content, contentType, filename }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`,
    filename === undefined ? '' : `; filename=${quoted(filename)}`,
    contentType === undefined ? '' : `\r\nContent-Type: ${contentType}`,
    '\r\n\r\n',
    content,
    '\r\n',
  ]);
  return {
    contentType: `${mediaType}; boundary=${boundary}`,
    body: Buffer.concat([...chunks, `--${boundary}--\r\n`].map((chunk) => Buffer.from(chunk))),
  };
}
