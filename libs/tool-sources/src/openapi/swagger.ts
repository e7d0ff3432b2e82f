import { upgradeFromTwoToThree } from '@scalar/openapi-upgrader/2.0-to-3.0';
import { isRecord } from '@toolbooth/contracts';
import type { Json } from '../json.js';
import { toText } from '../listing.js';
import { FORM_TYPE } from './media-types.js';

type Operation = Json & { parameters: Json[] };

/** OpenAPI 3 has no style for these in a path or a header, and none for tabs anywhere. */
const delimiters: Partial<Record<string, string>> = { ssv: ' ', tsv: '\t', pipes: '|' };

/** Without a host or a scheme, the document's own holds. */
export function swaggerServer({ host, basePath, schemes }: Json): Json {
  const scheme = ['https', 'http'].find((each) => Array.isArray(schemes) && schemes.includes(each));
  const origin = typeof host === 'string' && host ? `${scheme ? `${scheme}:` : ''}//${host}` : '';
  return { url: `${origin}/${toText(basePath).replace(/^\/+/, '')}` };
}

/**
 * A Swagger 2.0 operation as OpenAPI 3 has it. Each is upgraded alone, after its references are resolved, so that
 * other files are upgraded too. The upgrader cannot walk a circular schema, so the body's goes around it.
 */
export function upgradeOperation(operation: Operation, document: Json): Operation {
  const parameters = operation.parameters.map(({ schema: _schema, ...parameter }) => {
    if (parameter.in === 'body') return { ...parameter, schema: {} };
    const format = toText(parameter.collectionFormat) || 'csv';
    const isList = parameter.type === 'array';
    return {
      ...parameter,
      ...(isList && {
        collectionFormat: format === 'multi' ? format : 'csv',
        'x-delimiter': delimiters[format],
      }),
    };
  });
  const consumes = [operation.consumes, document.consumes].find(
    (list) => Array.isArray(list) && list.length > 0,
  );
  const alone = {
    swagger: '2.0',
    consumes: consumes ?? defaultTypes(parameters),
    paths: { '/': { post: { parameters: structuredClone(parameters) } } },
  };
  const upgraded = (upgradeFromTwoToThree(alone).paths as Record<'/', { post: Partial<Operation> }>)['/']
    .post;

  const body = operation.parameters.find((parameter) => parameter.in === 'body');
  const { content = {} } = (upgraded.requestBody ?? {}) as { content?: Record<string, Json> };
  for (const media of Object.values(content)) {
    if (body) media.schema = body.schema;
    for (const { name, 'x-delimiter': delimiter } of parameters as Json[])
      if (delimiter && isRecord(media.encoding))
        media.encoding[String(name)] = { explode: false, 'x-delimiter': delimiter };
  }
  return { ...operation, parameters: upgraded.parameters ?? [], requestBody: upgraded.requestBody };
}

function defaultTypes(parameters: Json[]): string[] {
  if (parameters.some(({ type }) => type === 'file')) return ['multipart/form-data'];
  return [parameters.some((each) => each.in === 'formData') ? FORM_TYPE : 'application/json'];
}
