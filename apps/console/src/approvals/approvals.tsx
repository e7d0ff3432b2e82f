import { useQuery } from '@tanstack/react-query';
import { type ErrorBody, stringifyJson } from '@toolbooth/client';
import { type ReactNode, useState } from 'react';
import { api, bodyOf, exactBodyOf, type ItemOf } from '../api/client';
import { type PageOf, useAll, usePagesOf } from '../api/queries';
import { useProjects } from '../shell/projects';
import { Action } from '../ui/actions';
import { Code } from '../ui/code';
import { When } from '../ui/dates';
import { Input } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { Facts, Needs, Page } from '../ui/page';
import { Empty, Problem } from '../ui/states';
import { LoadMore } from '../ui/table';
import { count, inWords, Named } from '../ui/values';

const route = '/v1/organizations/{organization_id}/approvals';
const REFRESH_MS = 5000;

type Approval = ItemOf<'jobs.approvals.list'>;

/** How the last decision went. */
type Outcome = { done: string } | { failed: Pick<ErrorBody, 'message'> };

export function Approvals(): ReactNode {
  return (
    <Page
      title="Approvals"
      lead="Calls that wait for an admin, oldest first. Nothing runs or is charged until one is approved."
    >
      <Needs permission="admin">
        <Inbox />
      </Needs>
    </Page>
  );
}

export function ApprovalCount(): ReactNode {
  const { data: waiting } = useQuery({
    queryKey: ['approval count'],
    queryFn: async () => (await bodyOf(api.GET(`${route}/count`))).data.count,
    refetchInterval: REFRESH_MS,
  });
  return (
    !!waiting && (
      <span className="tag busy">
        {count(waiting)} <span className="unseen">waiting</span>
      </span>
    )
  );
}

function Inbox(): ReactNode {
  // A call that someone else decided leaves the list with its dialog, so the outcome is kept here.
  const [outcome, setOutcome] = useState<Outcome>();
  const readPage = (cursor?: string): Promise<PageOf<Approval>> =>
    exactBodyOf(api.GET(route, { params: { query: { cursor, limit: 20 } }, parseAs: 'text' }));
  const { items, more } = usePagesOf(['approvals'], readPage, REFRESH_MS);
  return (
    <>
      {outcome &&
        ('failed' in outcome ? (
          <Problem error={outcome.failed} />
        ) : (
          <p className="notice good" role="status">
            {outcome.done}
          </p>
        ))}
      {items.length === 0 ? (
        <Empty title="No call is waiting">A rule under Access makes a tool ask for approval.</Empty>
      ) : (
        <ol className="stack" aria-label="Waiting calls">
          {items.map((approval) => (
            <li key={approval.id} className="card stack">
              <div className="row apart">
                <h2>{approval.tool}</h2>
                <Decisions of={approval} onOutcome={setOutcome} />
              </div>
              <Request of={approval} />
            </li>
          ))}
        </ol>
      )}
      <LoadMore more={more} />
    </>
  );
}

function Decisions({ of, onOutcome }: { of: Approval; onOutcome: (outcome: Outcome) => void }): ReactNode {
  const path = { job_id: of.id };
  const call = `${of.tool} for ${of.requested_by.label}`;
  const decide =
    (decision: 'approve' | 'deny') =>
    async (filled: Filled): Promise<void> => {
      try {
        await api.POST(`${route}/{job_id}`, {
          params: { path },
          body: { decision, reason: filled.optional('reason') },
        });
        onOutcome({ done: `${decision === 'approve' ? 'Approved' : 'Denied'} ${call}.` });
      } catch (error) {
        onOutcome({ failed: { message: `${call}: ${(error as Error).message}` } });
        throw error;
      }
    };
  return (
    <div className="row">
      <Action label="Deny" title={`Deny ${of.tool}?`} kind="danger" run={decide('deny')}>
        <Request of={of} />
        <Input label="Reason" name="reason" placeholder="Optional" hint="The caller is told this." />
      </Action>
      <Action label="Approve" title={`Approve ${of.tool}?`} kind="primary" run={decide('approve')}>
        <p>It runs once, with exactly these arguments, and is charged as usual.</p>
        <Request of={of} />
      </Action>
    </div>
  );
}

function Request({ of }: { of: Approval }): ReactNode {
  const { kind, id, label, subject, child_key_id, user_id } = of.requested_by;
  const members = useAll('/v1/organizations/{organization_id}/members');
  const holder = members.find((member) => member.id === user_id);
  return (
    <>
      <Facts
        facts={[
          ['Asked by', <Named name={`${label} (${inWords(kind).toLowerCase()})`} note={id} />],
          ['Held by', kind === 'key' || kind === 'app' ? holder?.email : null],
          ['Workload', subject],
          ['Child key', child_key_id],
          ['Project', useProjects().nameOf(of.project_id)],
          ['Asked', <When at={of.created_at} />],
          ['Expires', <When at={of.expires_at} />],
        ]}
      />
      <Code text={escapeInvisible(stringifyJson(of.arguments, 2))} />
    </>
  );
}

/** Such characters hide or reorder text, so that what is read would not be what is approved. */
function escapeInvisible(json: string): string {
  return json.replace(/[\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}
