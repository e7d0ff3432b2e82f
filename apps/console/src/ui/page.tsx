import type { ComponentType, ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { type Permission, useSession } from '../shell/session';
import { Empty, Loads } from './states';

interface PartProps {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

function Heading({ as: Title, title, lead, actions }: PartProps & { as: 'h1' | 'h2' }): ReactNode {
  return (
    <div className="heading">
      <hgroup>
        <Title>{title}</Title>
        {lead && <p>{lead}</p>}
      </hgroup>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Page({ children, ...heading }: PartProps): ReactNode {
  return (
    <>
      <title>{`${heading.title} · Toolbooth`}</title>
      <Heading as="h1" {...heading} />
      <Loads>{children}</Loads>
    </>
  );
}

export function Section({ children, ...heading }: PartProps): ReactNode {
  return (
    <section className="stack">
      <Heading as="h2" {...heading} />
      <Loads>{children}</Loads>
    </section>
  );
}

export type Tab = [slug: string, label: string, View: ComponentType, needs?: Permission];

/** A page whose tabs each have an address. */
export function TabbedPage({ title, base, tabs }: { title: string; base: string; tabs: Tab[] }): ReactNode {
  const { can } = useSession();
  const { tab = tabs[0]?.[0] } = useParams();
  const [, , View, needs] = tabs.find(([slug]) => slug === tab) ?? [];
  return (
    <Page title={title}>
      <nav className="tabs" aria-label={title}>
        {tabs
          .filter(([, , , permission]) => can(permission))
          .map(([slug, label]) => (
            <Link key={slug} to={`${base}/${slug}`} aria-current={slug === tab ? 'page' : undefined}>
              {label}
            </Link>
          ))}
      </nav>
      <Loads>
        <Needs permission={needs}>
          {View ? <View /> : <Empty title="There is nothing at this address" />}
        </Needs>
      </Loads>
    </Page>
  );
}

/** Tells someone who followed a link that their role does not reach this view. */
export function Needs({
  permission,
  children,
}: {
  permission?: Permission;
  children?: ReactNode;
}): ReactNode {
  if (useSession().can(permission)) return children;
  return (
    <Empty title={`This is for ${permission ?? 'member'}s`}>
      Your role does not show it. Ask one for what you need.
    </Empty>
  );
}

export function Stats({
  stats,
}: {
  stats: [label: string, value: ReactNode, note?: ReactNode][];
}): ReactNode {
  return (
    <dl className="stats">
      {stats.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
