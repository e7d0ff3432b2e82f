import type { ReactNode } from 'react';
import { hooks, type ItemOf } from '../api/client';
import { useOrganization, useProjects } from '../shell/workspace';
import { Json } from '../ui/code';
import { Facts } from '../ui/page';
import { Problem } from '../ui/states';
import { duration, Money, Status, When } from '../ui/values';

type Call = ItemOf<'billing.organization_activity.list'>;

export function billingOf({ cached, billing_mode }: Call): string {
  return cached ? 'Cached' : billing_mode === 'byok' ? 'Own key' : 'Credits';
}

export function CallDetail({ id }: { id: string }): ReactNode {
  const { path } = useOrganization();
  const { nameOf } = useProjects();
  const call = hooks.useSuspenseQuery('get', '/v1/organizations/{organization_id}/activity/{id}', {
    params: { path: { ...path, id } },
  }).data.data;
  const idOf = (text: string | null): ReactNode => text && <code>{text}</code>;
  return (
    <div className="stack">
      <Problem error={call.error} />
      <Facts
        facts={[
          ['Id', idOf(call.id)],
          ['Tool', idOf(call.tool)],
          ['Status', <Status of={call.status} />],
          ['Time', <When at={call.created_at} />],
          ['Took', duration(call.latency_ms)],
          ['Billing', billingOf(call)],
          ['Cost', <Money amount={call.cost} />],
          ['Charged', <Money amount={call.charged} />],
          ['Project', nameOf(call.project_id)],
          ['Source', call.source],
          ['Key', idOf(call.key_id)],
          ['App', idOf(call.app_id)],
        ]}
      />
      <h3>Attempts</h3>
      <Timeline call={call} />
      {call.arguments !== null && (
        <>
          <h3>Arguments</h3>
          <Json value={call.arguments} />
        </>
      )}
    </div>
  );
}

function Timeline({ call: { attempts, latency_ms } }: { call: Call }): ReactNode {
  if (attempts.length === 0) return <p className="quiet">No provider was called.</p>;
  const whole = Math.max(
    1,
    latency_ms,
    ...attempts.map((attempt) => attempt.started_ms + attempt.latency_ms),
  );
  const share = (ms: number): string => `${(ms / whole) * 100}%`;
  return (
    <ol className="timeline">
      {attempts.map(({ provider, is_byok, outcome, http_status, started_ms, latency_ms }, index) => (
        <li key={index}>
          <div className="row">
            <strong>{provider}</strong>
            <Status of={outcome} />
            <span className="quiet">
              {[is_byok ? 'Own key' : 'Credits', http_status && `HTTP ${http_status}`, duration(latency_ms)]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </div>
          <div className="track">
            <i
              className={outcome === 'ok' ? 'good' : 'bad'}
              style={{ left: share(started_ms), width: share(latency_ms) }}
            />
          </div>
        </li>
      ))}
    </ol>
  );
}
