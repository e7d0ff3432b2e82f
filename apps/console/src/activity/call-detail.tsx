import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { ItemOf } from '../api/client';
import { useData } from '../api/queries';
import { Json } from '../ui/code';
import { When } from '../ui/dates';
import { toSearch } from '../ui/filters';
import { Facts } from '../ui/page';
import { Problem } from '../ui/states';
import { count, duration, inWords, Money, Named, Status } from '../ui/values';

type Call = ItemOf<'billing.organization_activity.list'>;

export function billingOf({ cached, billing_mode }: Call): string {
  if (billing_mode === null) return 'Free';
  return cached ? 'Cached' : billing_mode === 'byok' ? 'Own key' : 'Credits';
}

export function CallDetail({ id }: { id: string }): ReactNode {
  const call = useData('/v1/organizations/{organization_id}/activity/{id}', { path: { id } });
  const named = (name: string | null, ownId: string | null): ReactNode =>
    ownId && <Named name={name ?? 'No longer there'} note={ownId} />;
  return (
    <div className="stack">
      <Problem error={call.error} />
      <WhyRefused call={call} />
      <Facts
        facts={[
          ['Id', <code>{call.id}</code>],
          ['Tool', <code>{call.tool}</code>],
          ['Status', <Status of={call.status} />],
          ['Repeats', call.count > 1 ? `${count(call.count)} calls were refused alike` : null],
          ['Time', <When at={call.created_at} />],
          ['Took', duration(call.latency_ms)],
          ['Billing', billingOf(call)],
          ['Cost', <Money amount={call.cost} />],
          ['Charged', <Money amount={call.charged} />],
          ['Project', call.project_name],
          ['Source', call.source ?? 'API'],
          ['Key', named(call.key_name, call.key_id)],
          ['Child key', call.child_key_id && <code>{call.child_key_id}</code>],
          ['Trust', named(call.trust_name, call.trust_id)],
          ['App', named(call.app_name, call.app_id)],
          ['Member', call.user_email],
          ['User', call.user],
          ['Tags', call.tags.join(', ') || null],
        ]}
      />
      <h3>Attempts</h3>
      <Timeline call={call} />
      {(['arguments', 'result'] as const).map((part) => (
        <Fragment key={part}>
          {call[part] !== null && (
            <>
              <h3>{inWords(part)}</h3>
              <Json value={call[part]} />
            </>
          )}
          {call.too_large.includes(part) && <p className="quiet">Too large to keep: the {part}.</p>}
        </Fragment>
      ))}
    </div>
  );
}

const ruleRefusals = ['tool_not_allowed', 'domain_not_allowed', 'no_allowed_providers'];

function WhyRefused({ call }: { call: Call }): ReactNode {
  if (!ruleRefusals.includes(call.error?.code ?? '')) return null;
  const query = {
    for: call.key_id ?? call.app_id ?? call.trust_id ?? call.project_id,
    tool: call.tool.replace('*', ''),
  };
  return <Link to={`/access?${toSearch(query)}`}>See this caller’s rules</Link>;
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
