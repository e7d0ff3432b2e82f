import { isRecord } from '@toolbooth/contracts';
import type { HttpOperation, Parameter } from '../listing.js';
import {
  asItIs,
  encode,
  escapeFor,
  textOf,
  toInline,
  toPairs,
  toQuery,
  UnsendableArgument,
  writing,
} from './styles.js';
import { writeBody } from './write-body.js';

interface HttpRequest {
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

/** Every URL parser folds these away, encoded or not. */
const DOT_SEGMENT = /(^|\/)(\.|%2e){1,2}(\/|$)/i;

/** Puts each argument in its place, encoded so that none can change the path, the query or another header. */
export function toHttpRequest(operation: HttpOperation, args: Record<string, unknown>): HttpRequest {
  // Outside a body there is no way to write null, so it means unset.
  const given = operation.parameters.filter(
    ({ argument, asJson }) => Object.hasOwn(args, argument) && (args[argument] !== null || asJson),
  );
  const written = (parameter: Parameter): string => {
    const value = args[parameter.argument];
    return writing(parameter.argument, () =>
      writers[parameter.place](parameter, parameter.asJson ? JSON.stringify(value) : value),
    );
  };
  const inPlace = (...places: Parameter['place'][]): Parameter[] =>
    given.filter(({ place }) => places.includes(place));

  const path = fillPath(operation, (parameter) => (given.includes(parameter) ? written(parameter) : ''));
  const query = inPlace('query', 'querystring').map(written).filter(Boolean).join('&');
  const cookie = inPlace('cookie').map(written).filter(Boolean).join('; ');
  const headers = Object.fromEntries(
    inPlace('header').map((each) => [each.name.toLowerCase(), written(each)]),
  );
  const request = { path: withQuery(path, query), headers: cookie ? { ...headers, cookie } : headers };

  const { body: declared } = operation;
  if (!declared || !Object.hasOwn(args, declared.argument)) return request;
  const { contentType, body } = writing(declared.argument, () =>
    writeBody(declared, args[declared.argument]),
  );
  return { ...request, headers: { ...request.headers, 'content-type': contentType }, body };
}

export function withQuery(path: string, query: string): string {
  return query ? `${path}${path.includes('?') ? '&' : '?'}${query}` : path;
}

const writers: Record<Parameter['place'], (parameter: Parameter, value: unknown) => string> = {
  path: (parameter, value) => toInline(parameter.name, parameter, value, escapeFor(parameter, 'path')),
  query: (parameter, value) =>
    toQuery(toPairs(parameter.name, parameter, value, escapeFor(parameter, 'query'))),
  querystring: (parameter, value) =>
    isRecord(value) ? writers.query(parameter, value) : encode(textOf(value)),
  header: (parameter, value) => requireAscii(toInline(parameter.name, parameter, value, asItIs)),
  cookie: (parameter, value) =>
    toPairs(parameter.name, parameter, value, parameter.style === 'cookie' ? asItIs : encode)
      .map((pair) => {
        if (pair.join().includes(';'))
          throw new UnsendableArgument('it goes in a cookie, so it cannot hold ";"');
        return requireAscii(pair.join('='));
      })
      .join('; '),
};

function fillPath({ path, parameters }: HttpOperation, written: (parameter: Parameter) => string): string {
  const fillSegment = (segment: string): string => {
    let argument: string | undefined;
    const filled = segment.replace(/\{([^}]*)\}/g, (placeholder, name: string) => {
      const parameter = parameters.find((each) => each.place === 'path' && each.name === name);
      argument = parameter?.argument;
      return parameter ? written(parameter) : placeholder;
    });
    if (argument === undefined || (filled !== '' && !DOT_SEGMENT.test(filled.replace(/\?.*/s, ''))))
      return filled;
    return writing(argument, () => {
      throw new UnsendableArgument('it cannot be empty, "." or ".."');
    });
  };
  return path.split('/').map(fillSegment).join('/');
}

function requireAscii(text: string): string {
  if (/^[\t\x20-\x7e]*$/.test(text)) return text;
  throw new UnsendableArgument('it goes in a header, so it must be plain ASCII on one line');
}
