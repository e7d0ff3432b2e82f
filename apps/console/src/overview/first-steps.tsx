import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useData, useRefreshEvery } from '../api/queries';
import { snippetsOf } from '../tools/snippets';
import { Code } from '../ui/code';
import { Section } from '../ui/page';

const AWAIT_FIRST_CALL_MS = 2000;

export function FirstSteps({ hasCredits }: { hasCredits: boolean }): ReactNode {
  useRefreshEvery(AWAIT_FIRST_CALL_MS);
  const { curl } = snippetsOf({
    tool: 'web_scrape',
    body: { arguments: { url: 'https://example.com' } },
    isJob: false,
  });
  const keys = useData('/v1/organizations/{organization_id}/keys', { query: { limit: 1 } });
  return (
    <Section title="Make your first call">
      <ol className="card steps">
        <Step number={1} title="Get credits" isDone={hasCredits}>
          <p>
            Calls are paid from prepaid <Link to="/credits">credits</Link>, or run on{' '}
            <Link to="/provider-keys">your own provider keys</Link>.
          </p>
        </Step>
        <Step number={2} title="Create a key" isDone={keys.length > 0}>
          <p>
            Scripts and agents use an <Link to="/keys">API key</Link>. Apps such as Claude can{' '}
            <Link to="/connect">sign in</Link> instead.
          </p>
        </Step>
        <Step number={3} title="Call a tool" isDone={false}>
          <p>
            Try one in the <Link to="/tools/web_scrape">playground</Link>, or from a terminal:
          </p>
          {curl.map(([advice, code = '']) => (
            <Code key={advice} text={code} />
          ))}
        </Step>
      </ol>
    </Section>
  );
}

function Step({
  number,
  title,
  isDone,
  children,
}: {
  number: number;
  title: string;
  isDone: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <span className={isDone ? 'step done' : 'step'}>
        {isDone ? <Check role="img" aria-label="Done" /> : number}
      </span>
      <div>
        <h3>{title}</h3>
        {children}
      </div>
    </li>
  );
}
