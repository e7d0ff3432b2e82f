import type { ComponentType, ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { Loads } from './states';

interface Heading {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, lead, actions, children }: Heading): ReactNode {
  return (
    <>
      <title>{`${title} · Toolbooth`}</title>
      <div className="heading">
        <hgroup>
          <h1>{title}</h1>
          {lead && <p>{lead}</p>}
        </hgroup>
        {actions && <div className="row">{actions}</div>}
      </div>
      <Loads>{children}</Loads>
    </>
  );
}

export function Section({ title, lead, actions, children }: Heading): ReactNode {
  return (
    <section className="stack">
      <div className="heading">
        <hgroup>
          <h2>{title}</h2>
          {lead && <p>{lead}</p>}
        </hgroup>
        {actions && <div className="row">{actions}</div>}
      </div>
      <Loads>{children}</Loads>
    </section>
  );
}

export type Tab = [slug: string, label: string, View: ComponentType];

/** A page whose tabs each have an address. */
export function TabbedPage({ title, base, tabs }: { title: string; base: string; tabs: Tab[] }): ReactNode {
  const { tab } = useParams();
  const [current, , View] = tabs.find(([slug]) => slug === tab) ?? tabs[0] ?? [];
  return (
    <Page title={title}>
      <nav className="tabs" aria-label={title}>
        {tabs.map(([slug, label]) => (
          <Link key={slug} to={`${base}/${slug}`} aria-current={slug === current ? 'page' : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <Loads>{View && <View />}</Loads>
    </Page>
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
