import type { z } from 'zod';
import type { Operation } from '../bus/operation.js';
import type { Caller, Operator, Person, Role, Spender } from '../callers/caller.js';

/**
 * Who may call. A role is the least one needed in the path's `:organization_id`; operators pass too.
 * With `manager`, the handler checks roles itself. `person` is anyone signed in,
 * and `spender` is a key, or a token or member acting for a project. `key` is an API key that is no child.
 */
export type Permission = 'operator' | Role | 'manager' | 'person' | 'spender' | 'key';

type CallerWith<Needed extends Permission> = Needed extends 'spender' | 'key'
  ? Spender
  : Needed extends 'person'
    ? Person
    : Person | Operator;

export interface ManagementRequest<Input = Record<string, unknown>, Actor extends Caller = Caller> {
  caller: Actor;
  input: Input;
  idempotencyKey?: string;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

interface Declaration<Needed extends Permission, Input extends z.ZodObject, Output extends z.ZodType> {
  /** `<service>.<resource>.<verb>`: the bus subject, the audit action and the OpenAPI operation id. */
  name: `${string}.${string}.${string}`;
  summary: string;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: `/v1/${string}`;
  permission: Needed;
  /** Path parameters together with the query (GET, DELETE) or the body, under their wire names. */
  input: Input;
  /** What goes under `data`; for a list, one item. Fields that it does not name are dropped. */
  output: Output;
  /** Opens a `spender` operation to the `toolbooth` command's sign-in, which can otherwise only call tools. */
  openToApps?: boolean;
  /** Closes an operation to management tokens, whatever their role. */
  closedToTokens?: boolean;
  /** Set for what takes money or calls a provider, which a suspended organization may not do. */
  closedWhileSuspended?: boolean;
  /** Set for what a key does for every run, which would flood the audit log. */
  unaudited?: boolean;
  /** Set for a POST that only computes an answer. */
  changesNothing?: boolean;
  /** Answers 201. */
  creates?: boolean;
  /** Passes the `Idempotency-Key` header on to the handler. */
  idempotent?: boolean;
  /** Input fields that stay out of the audit log. */
  secrets?: (keyof z.output<Input> & string)[];
}

export interface ManagementOperation<
  Needed extends Permission = Permission,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
  Answer = unknown,
>
  extends
    Omit<Declaration<Needed, Input, Output>, 'secrets'>,
    Operation<ManagementRequest<z.output<Input>, CallerWith<Needed>>, Answer> {
  secrets?: string[];
  /** A list answers `{data: [item], next_cursor}`. With `csv`, `format=csv` streams all its pages. */
  list?: { csv: boolean };
}

/** Whether an operation may change something and leaves an audit entry. */
export function isMutating({ method, changesNothing, unaudited }: ManagementOperation): boolean {
  return method !== 'GET' && !changesNothing && !unaudited;
}

export function defineManagement<
  Needed extends Permission,
  Input extends z.ZodObject,
  Output extends z.ZodType,
>(
  declaration: Declaration<Needed, Input, Output>,
): ManagementOperation<Needed, Input, Output, z.input<Output>> {
  return { ...declaration, subject: declaration.name };
}

export function defineManagementList<
  Needed extends Permission,
  Input extends z.ZodObject,
  Item extends z.ZodType,
>({
  csv = false,
  ...declaration
}: Omit<Declaration<Needed, Input, Item>, 'method'> & { csv?: boolean }): ManagementOperation<
  Needed,
  Input,
  Item,
  Page<z.input<Item>>
> {
  return { ...declaration, method: 'GET', subject: declaration.name, list: { csv } };
}
