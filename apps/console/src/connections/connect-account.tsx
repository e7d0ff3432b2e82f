import { useSuspenseQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, Navigate, useLocation, useParams, useSearchParams } from 'react-router';
import { api, bodyOf } from '../api/client';
import { queries, useData } from '../api/queries';
import { useSession } from '../shell/session';
import { Form, Submit } from '../ui/form';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';

const toConnections = <Link to="/connections">Go to your connections</Link>;

/** The page behind a `connect_url`. */
export function ConnectAccount(): ReactNode {
  const { source = '' } = useParams();
  return (
    <Page title={`Connect ${source}`}>
      <Invitation sourceId={source} />
    </Page>
  );
}

function Invitation({ sourceId }: { sourceId: string }): ReactNode {
  const { me } = useSession();
  const [query] = useSearchParams();
  const [isPending, setPending] = useState(false);
  const connection = useData('/v1/me/connections').find(({ source_id }) => source_id === sourceId);
  const madeFor = query.get('for') ?? undefined;

  if (madeFor !== undefined && madeFor !== me.id)
    return (
      <Empty title="This link was made for someone else">
        You are signed in as {me.email}, and nothing was connected. {toConnections}.
      </Empty>
    );
  if (!connection) return <Empty title="There is no such source for you to connect">{toConnections}</Empty>;
  if (query.has('done') && connection.connected_at)
    return (
      <Empty title="Your account is connected">
        Go back to your app, and call the tool again. {toConnections}.
      </Empty>
    );

  const start = async (): Promise<void> => {
    setPending(true);
    const params = { path: { source_id: sourceId } };
    const { data } = await bodyOf(
      api.POST('/v1/me/connections/{source_id}/start', { params, body: { for: madeFor } }),
    ).finally(() => setPending(false));
    location.assign(data.authorization_url);
  };
  const footer = (
    <div className="row">
      <Submit isPending={isPending}>Continue to {sourceId}</Submit>
    </div>
  );
  return (
    <Form onSubmit={start} footer={footer}>
      <p>
        Sign in at {sourceId}, and allow Toolbooth to act on your account there. Only calls that you make as{' '}
        <strong>{me.email}</strong> use it, and you can disconnect at any time.
      </p>
      {connection.connected_at && (
        <p className="notice">You are already connected. This replaces that account.</p>
      )}
    </Form>
  );
}

/** Where a source's authorization server sends the browser back to. */
export function ConnectCallback(): ReactNode {
  const { source = '' } = useParams();
  return (
    <Page title={`Connect ${source}`}>
      <Outcome sourceId={source} />
    </Page>
  );
}

function Outcome({ sourceId }: { sourceId: string }): ReactNode {
  const { search } = useLocation();
  const connect = async (): Promise<string | null> => {
    const params = { path: { source_id: sourceId } };
    try {
      await api.POST('/v1/me/connections/{source_id}', { params, body: { callback_query: search } });
    } catch (error) {
      return (error as Error).message;
    }
    queries.removeQueries({ queryKey: ['/v1/me/connections'] });
    return null;
  };
  // A code works once, so this is never asked again.
  const problem = useSuspenseQuery({
    queryKey: ['connect', search],
    queryFn: connect,
    staleTime: 'static',
  }).data;
  if (problem === null) return <Navigate to={`/connections/${sourceId}?done`} replace />;
  return (
    <Empty title="Your account was not connected">
      {problem} <Link to={`/connections/${sourceId}`}>Try again</Link>
    </Empty>
  );
}
