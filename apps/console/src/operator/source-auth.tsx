import { type ReactNode, useState } from 'react';
import type { ItemOf, RequestBody } from '../api/client';
import { Checkbox, Input, Select } from '../ui/fields';
import type { Filled } from '../ui/filled';

type Source = ItemOf<'router.tool-sources.list'>;

type SourceAuth = Pick<RequestBody<'router.tool-sources.create'>, 'auth' | 'forward_identity'>;

const types = [
  ['', 'Headers only'],
  ['client_credentials', 'One token for everyone (client credentials)'],
  ['oauth', 'Each person’s own account (OAuth)'],
] as const;

export function SourceAuthFields({ of }: { of?: Source }): ReactNode {
  const [type, setType] = useState<string>(of?.auth?.type ?? '');
  const auth = of?.auth;
  const isOauth = type === 'oauth';
  return (
    <>
      <Select
        label="Authentication"
        name="auth.type"
        options={types}
        value={type}
        onChange={({ target }) => setType(target.value)}
        hint={
          isOauth &&
          `An MCP server needs none of the next five fields. A client that you register must allow ${of?.redirect_uri ?? `${location.origin}/connections/${of?.id ?? '<id>'}/callback`}`
        }
      />
      {type && (
        <>
          <div className="pair">
            <Input
              label="Client id"
              name="auth.client_id"
              required={!isOauth}
              defaultValue={auth?.client_id ?? ''}
            />
            <Input
              label="Client secret"
              name="auth.client_secret"
              type="password"
              autoComplete="new-password"
              placeholder={auth?.has_client_secret ? 'Unchanged' : undefined}
            />
          </div>
          {isOauth && (
            <Input
              label="Authorization URL"
              name="auth.authorization_url"
              type="url"
              defaultValue={auth?.authorization_url ?? ''}
            />
          )}
          <Input
            label="Token URL"
            name="auth.token_url"
            type="url"
            required={!isOauth}
            defaultValue={auth?.token_url ?? ''}
          />
          <Input
            label="Scopes"
            name="auth.scopes"
            hint="With spaces between them."
            defaultValue={auth?.scopes?.join(' ')}
          />
        </>
      )}
      <Checkbox
        label="Tell it who calls"
        name="forward_identity"
        hint="Each request carries a signed X-Toolbooth-Identity."
        defaultChecked={of?.forward_identity}
      />
    </>
  );
}

/** A blank field is left out: the server keeps a stored secret, and names whatever is missing. */
export function sourceAuthIn(filled: Filled): SourceAuth {
  const given = ['type', 'client_id', 'client_secret', 'authorization_url', 'token_url']
    .map((field) => [field, filled.text(`auth.${field}`)])
    .filter(([, value]) => value);
  const scopes = filled.optional('auth.scopes')?.split(/\s+/) ?? null;
  return {
    auth: filled.text('auth.type') ? ({ ...Object.fromEntries(given), scopes } as SourceAuth['auth']) : null,
    forward_identity: filled.isChecked('forward_identity'),
  };
}
