import { isRecord } from '@toolbooth/contracts';
import { entriesOf, type Json, toRecord } from '../json.js';
import { ImportError, MAX_NAME_LENGTH, type Parameter, type Style, toText } from '../listing.js';
import { refuseIfBroken } from '../schemas/resolve-references.js';
import { isJsonType } from './media-types.js';

type Place = Parameter['place'];

/** What the operator's settings fill in, and so no argument may. */
export interface ReservedNames {
  headers: string[];
  query: string[];
}

/** What a caller gives for a parameter or a body. */
export interface Input {
  description: unknown;
  schema: unknown;
  required: boolean;
}

type ReadParameter = Input & { parameter: Omit<Parameter, 'argument'> };

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const RESERVED_HEADERS =
  /^(accept(-encoding)?|authorization|connection|content-(type|length|encoding)|cookie|expect|forwarded|host|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|user-agent|x-forwarded-.*|x-http-method.*|x-toolbooth-.*)$/;

/** The first is the default. */
const STYLES: Record<Place, string[]> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  querystring: ['form'],
  header: ['simple'],
  cookie: ['form', 'cookie'],
};

/** An operation's own parameters replace its path's. */
export function parametersOf(item: Json, operation: Json): Json[] {
  const all = [item.parameters, operation.parameters].flat().filter(isRecord);
  all.forEach(refuseIfBroken);
  const keyOf = ({ in: place, name }: Json): string =>
    `${String(place)} ${place === 'header' ? String(name).toLowerCase() : String(name)}`;
  return [...new Map(all.map((parameter) => [keyOf(parameter), parameter])).values()];
}

export function readParameters(declared: Json[], path: string, reserved: ReservedNames): ReadParameter[] {
  const placeholders = new Set([...path.matchAll(/\{([^}]*)\}/g)].map(([, name]) => name));
  const used = declared.filter((each) => each.in !== 'path' || placeholders.delete(String(each.name)));
  // A placeholder that no parameter describes can only be a text.
  const undeclared = [...placeholders].map((name) => ({ name, in: 'path' }));
  return [...used, ...undeclared].filter((each) => !isReserved(each, reserved)).map(readParameter);
}

/** A style that the place does not have is an error in the document, so the default holds. */
export function readStyle(declared: Json, place: Place): Style {
  const style = STYLES[place].find((each) => each === declared.style) ?? STYLES[place][0] ?? '';
  const { explode, allowReserved, 'x-delimiter': delimiter } = declared;
  return {
    style,
    explode: typeof explode === 'boolean' ? explode : style === 'form' || style === 'cookie',
    ...(allowReserved === true && { allowReserved }),
    ...(typeof delimiter === 'string' && { delimiter }),
  };
}

function isReserved({ in: place, name }: Json, reserved: ReservedNames): boolean {
  const header = String(name).toLowerCase();
  if (place === 'header') return RESERVED_HEADERS.test(header) || reserved.headers.includes(header);
  if (place === 'cookie') return reserved.headers.includes('cookie');
  return place === 'query' && reserved.query.includes(String(name));
}

function readParameter(declared: Json): ReadParameter {
  const name =
    typeof declared.name === 'number' ? String(declared.name) : toText(declared.name, MAX_NAME_LENGTH);
  const place = toText(declared.in) as Place;
  const isToken = (place !== 'header' && place !== 'cookie') || HEADER_NAME.test(name);
  if (!Object.hasOwn(STYLES, place) || !name || !isToken)
    throw new ImportError(`Its parameter "${name}" cannot be sent in "${place}".`);

  const [mediaType = '', media] = entriesOf(declared.content)[0] ?? [];
  refuseIfBroken(media);
  return {
    parameter: { name, place, ...readStyle(declared, place), asJson: isJsonType(mediaType) },
    description: declared.description,
    schema: declared.schema ?? toRecord(media).schema ?? { type: 'string' },
    required: declared.required === true || place === 'path',
  };
}
