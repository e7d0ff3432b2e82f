import { $RefParser, JSONParserErrorGroup } from '@apidevtools/json-schema-ref-parser';
import { isRecord } from '@toolbooth/contracts';
import type { Json } from '../json.js';
import { ImportError, toText } from '../listing.js';

const MAX_FILES = 5000;
const UNREADABLE = 'x-toolbooth-unreadable';
/** Counted through references, of which a large document has long chains. */
const MAX_DEPTH = 5000;

interface OtherFiles {
  /** The document's own address, which relative references start from. */
  url: string;
  read(url: string): Promise<object>;
}

/**
 * Replaces a document's references with what they point to, which may make it circular. One that cannot be
 * followed stays as it is, and so spoils only what uses it.
 */
export async function resolveReferences(document: Json, files?: OtherFiles): Promise<Json> {
  const parser = new $RefParser();
  const keepIfBroken = ($ref: string, value: unknown, parent?: object, key?: string): void => {
    const isBroken = value === null || (isRecord(value) && UNREADABLE in value);
    if (isBroken && parent && key !== undefined) Object.assign(parent, { [key]: { $ref } });
  };
  // The parser would give up on the whole document for one file that cannot be read.
  const read = async ({ url }: { url: string }): Promise<object> =>
    (await files?.read(url).catch(() => undefined)) ?? { [UNREADABLE]: true };
  try {
    await parser.dereference(files?.url ?? '', document, {
      continueOnError: true,
      maxExternalDocuments: MAX_FILES,
      resolve: {
        external: files !== undefined,
        file: false,
        http: false,
        reader: { order: 1, canRead: true, read },
      },
      dereference: {
        onDereference: keepIfBroken,
        maxDepth: MAX_DEPTH,
      },
    });
  } catch (error) {
    // With `continueOnError` it throws at the very end, to list the broken references.
    if (!(error instanceof JSONParserErrorGroup)) throw error;
  }
  return isRecord(parser.schema) ? parser.schema : document;
}

export function refuseIfBroken(value: unknown): void {
  if (isRecord(value) && typeof value.$ref === 'string') throw brokenReference(value.$ref);
}

export function brokenReference(reference: string): ImportError {
  return new ImportError(
    `It refers to "${toText(reference.replace(/\?[^#]*/, ''), 150)}", which is neither in the document nor in a readable file on its origin.`,
  );
}
