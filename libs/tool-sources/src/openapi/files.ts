import { isRecord } from '@toolbooth/contracts';
import type { Json } from '../json.js';
import { BYTES_TYPE } from './media-types.js';
import { UnsendableArgument } from './styles.js';

export const fileSchema = {
  type: ['string', 'object'],
  description: 'A file: its bytes in base64, or an object with `base64` or `text`.',
  properties: {
    base64: { type: 'string' },
    text: { type: 'string' },
    filename: { type: 'string' },
    content_type: { type: 'string' },
  },
};

export interface File {
  bytes: Buffer;
  filename: string | undefined;
  contentType: string;
}

/** Reads an argument that fits `fileSchema`. */
export function readFile(value: unknown, declaredType = BYTES_TYPE): File {
  const file: Json = isRecord(value) ? value : { base64: value };
  const { base64, text, filename, content_type: given } = file;
  const contentType =
    typeof given === 'string' ? given : declaredType.includes('*') ? BYTES_TYPE : declaredType;
  if (!/^[\x20-\x7e]+$/.test(contentType))
    throw new UnsendableArgument('its content_type must be plain ASCII on one line');
  return {
    bytes: typeof text === 'string' && base64 === undefined ? Buffer.from(text) : fromBase64(base64),
    filename: typeof filename === 'string' ? filename : undefined,
    contentType,
  };
}

/** Node skips what is not base64, which would damage the file in silence. */
function fromBase64(written: unknown): Buffer {
  const compact = typeof written === 'string' ? written.replace(/[\r\n]/g, '') : '!';
  const bytes = Buffer.from(compact, 'base64');
  if (bytes.toString('base64') === compact) return bytes;
  throw new UnsendableArgument(
    'it is a file, so it must be padded base64, or an object such as {"text": "…"}',
  );
}
