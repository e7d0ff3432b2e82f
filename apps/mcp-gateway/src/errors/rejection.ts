import { isRecord } from '@toolbooth/contracts';

interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** A request that breaks the protocol before it can be dispatched. */
export class Rejection extends Error implements RpcError {
  readonly code: number;
  readonly data: unknown;

  constructor(
    readonly httpStatus: number,
    { code, message, data }: RpcError,
  ) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/** An id that cannot be read is left out, since the schemas do not allow null. */
export function errorResponse(body: unknown, { code, message, data }: RpcError): object {
  const id =
    isRecord(body) && (typeof body.id === 'string' || Number.isInteger(body.id)) ? body.id : undefined;
  return { jsonrpc: '2.0', id, error: { code, message, data } };
}
