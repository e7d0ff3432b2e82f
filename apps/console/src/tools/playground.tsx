import type { Tool } from '@toolbooth/client';
import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'react-router';
import { JobView } from '../jobs/job-view';
import { CannotCall, useProjects } from '../shell/projects';
import { Steps, Tabs } from '../ui/code';
import { Select } from '../ui/fields';
import { Filled } from '../ui/filled';
import { Form, Submit } from '../ui/form';
import { Page, Section } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Table } from '../ui/table';
import { Money, Status } from '../ui/values';
import { ArgumentFields, argumentsIn } from './argument-fields';
import { ResultView } from './result-view';
import { type Call, snippetsOf } from './snippets';
import { useRun } from './use-run';
import { useTools } from './use-tools';

export function Playground(): ReactNode {
  const { name } = useParams();
  const tool = useTools().find((each) => each.name === name);
  if (!tool)
    return (
      <Page title="Tools">
        <Empty title="There is no such tool">
          <Link to="/tools">See the catalog</Link>
        </Empty>
      </Page>
    );
  return (
    <Page title={tool.title} lead={tool.description}>
      <Runner tool={tool} />
    </Page>
  );
}

/** A long form leaves its result above the window, and a phone below it. */
function reveal(element: HTMLElement | null): void {
  const top = element?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > innerHeight / 2) element?.scrollIntoView();
}

function Runner({ tool }: { tool: Tool }): ReactNode {
  const { current, headers } = useProjects();
  const [body, setBody] = useState<Call['body']>({ arguments: tool.example ?? {} });
  const { data: outcome, variables: sent, isPending: isRunning, mutateAsync: run } = useRun(tool.name);
  const { answer, connectUrl } = outcome ?? {};
  const bodyIn = (filled: Filled): Call['body'] => ({
    arguments: argumentsIn(filled, tool),
    provider: filled.optional('provider') ?? undefined,
  });
  const snippets = Object.entries(snippetsOf({ tool: tool.name, body, isJob: tool.is_job }));
  const footer = headers && (
    <div className="run">
      <Submit isPending={isRunning}>{isRunning ? 'Running…' : 'Run'}</Submit>
      <small className="quiet">Billed to {current?.name}</small>
    </div>
  );
  return (
    <div className="playground">
      <Form
        className="card stack"
        aria-label="Arguments"
        onChange={({ currentTarget }) => setBody(bodyIn(new Filled(new FormData(currentTarget))))}
        onSubmit={async (filled) => headers && (await run({ body: bodyIn(filled), headers }))}
        footer={footer}
      >
        <ArgumentFields tool={tool} />
        <Select
          label="Provider"
          name="provider"
          options={[['', 'Automatic'], ...tool.available_providers.map((id) => [id, id] as const)]}
        />
      </Form>
      <div className="stack roomy">
        <Section title="Result">
          {answer && sent ? (
            <div key={answer.id} className="stack outcome" ref={reveal}>
              <Loads>
                {'status' in answer ? (
                  <JobView id={answer.id} headers={sent.headers} />
                ) : (
                  <ResultView answer={answer} />
                )}
              </Loads>
            </div>
          ) : connectUrl ? (
            <Empty title="This tool acts on your own account">
              <a href={connectUrl}>Connect your account</a>, and run it again.
            </Empty>
          ) : headers ? (
            <Empty title={isRunning ? 'Running…' : 'No result yet'}>
              The result and its cost appear here.
            </Empty>
          ) : (
            <CannotCall />
          )}
        </Section>
        <Section title="The same call from code">
          <Tabs
            label="Language"
            tabs={snippets.map(([language, steps]) => [language, <Steps steps={steps} />])}
          />
        </Section>
        <Section title="Providers" lead="In the order that they are tried. Own keys go first.">
          <Table
            label="Providers of this tool"
            rows={tool.providers.map((id) => ({ id }))}
            empty={<Empty title="Every provider of this tool is turned off" />}
            columns={[
              ['Provider', ({ id }) => id],
              [
                'Status',
                ({ id }) => (
                  <Status of={tool.available_providers.includes(id) ? 'available' : 'needs_a_key'} />
                ),
              ],
              ['List price>', ({ id }) => <Money amount={tool.cost_per_call[id] ?? 0} />],
            ]}
          />
        </Section>
      </div>
    </div>
  );
}
