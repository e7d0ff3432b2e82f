import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { dayOf, idOf } from '../fake-data/helpers.js';
import { companiesFor, peopleFor } from '../fake-data/entities.js';
import { extractionFrom } from '../fake-data/extraction.js';
import { answerTo, passageOn, readPages, reportOn, searchHits } from '../fake-data/web.js';
import { accepted, between, digits, jsonObject, text, webUrl } from '../server/fields.js';
import { Jobs, type Job } from '../server/jobs.js';
import { bearerKey, check, ok, reply, type Call, type Problem, type Reply } from '../server/simulator.js';
import type { Simulator } from '../server/simulator.js';

const RESPONSES_PATH = '/v1/responses';
const ENTITY_SEARCH_PATH = '/v1beta/findall/entity-search';
const PROCESSORS = /^(lite|base|core|core2x|pro|ultra|ultra[248]x)(-fast)?$/;
const RESULT_CHECK_MS = 25;

const error = (status: number, message: string) => (call: Call) =>
  reply(
    status,
    call.path === RESPONSES_PATH
      ? { error: { message, type: 'api_error', param: null, code: null } }
      : { type: 'error', error: { ref_id: idOf(message), message } },
  );

function invalid({ field, message }: Problem, call: Call): Reply {
  if (call.path !== RESPONSES_PATH && call.path !== ENTITY_SEARCH_PATH) return error(422, message)(call);
  if (field === 'model') return error(400, message)(call);
  return reply(422, { detail: [{ loc: ['body', field], msg: message, type: 'value_error' }] });
}

const domains = z.array(text).max(200).optional();
const sourcePolicy = z.strictObject({ include_domains: domains, exclude_domains: domains });
const charLimit = z.strictObject({ max_chars_per_result: z.int().min(1).optional() });
const fetchPolicy = z.strictObject({
  max_age_seconds: z.int().min(600).optional(),
  ...accepted('timeout_seconds', 'disable_cache_fallback'),
});
const searchQueries = z.array(text.max(200)).min(1).max(5);
const shared = {
  objective: text.max(5000).optional(),
  ...accepted('max_chars_total', 'session_id', 'client_model'),
};
const sharedSettings = { excerpt_settings: charLimit.optional(), fetch_policy: fetchPolicy.optional() };

const searchRequest = z.strictObject({
  search_queries: searchQueries,
  mode: z.enum(['turbo', 'fast', 'basic', 'advanced']).optional(),
  advanced_settings: z
    .strictObject({
      max_results: z.int().min(1).default(10),
      source_policy: sourcePolicy.extend({ after_date: z.iso.date().optional() }).default({}),
      ...sharedSettings,
      ...accepted('location'),
    })
    .prefault({}),
  ...shared,
});

const extractRequest = z.strictObject({
  urls: z.array(webUrl).min(1).max(20),
  search_queries: searchQueries.optional(),
  advanced_settings: z
    .strictObject({ full_content: z.union([z.boolean(), charLimit]).optional(), ...sharedSettings })
    .default({}),
  ...shared,
});

const responsesRequest = z.strictObject({
  model: z.literal('parallel'),
  input: text.max(20_000),
  reasoning: z.object({ effort: z.enum(['low', 'medium', 'high']) }).optional(),
  background: z.literal(false).optional(),
  ...accepted('instructions', 'previous_response_id', 'stream', 'text', 'metadata'),
});

const entityRequest = z.strictObject({
  entity_type: z.enum(['companies', 'people']),
  objective: text,
  match_limit: between(5, 1000).default(100),
});

const runRequest = z.strictObject({
  processor: text,
  input: text.max(25_000),
  task_spec: z.object({ output_schema: z.union([text, jsonObject]) }).optional(),
  source_policy: sourcePolicy.optional(),
  ...accepted('metadata', 'advanced_settings', 'previous_interaction_id', 'enable_events', 'webhook'),
});

const resultQuery = z.object({ timeout: digits(0, 600).default(600) });

type Run = Job<z.output<typeof runRequest>>;

const runs = new Jobs(runRequest, ({ input }) => input, 'trun_');

const usageOf = (name: string, count: number): object[] => (count > 0 ? [{ name, count }] : []);

function cutAs(limit: true | z.output<typeof charLimit> | undefined, content: string): string {
  return typeof limit === 'object' ? content.slice(0, limit.max_chars_per_result).toWellFormed() : content;
}

function search(call: Call): Reply {
  const { search_queries: queries, advanced_settings: settings } = check(searchRequest, call.body);
  const { include_domains: include, exclude_domains: exclude, after_date: recent } = settings.source_policy;
  const query = queries.join(' ');
  const hits = searchHits(
    query,
    { count: Math.min(20, settings.max_results), include, exclude, recent },
    call.tuning,
  );
  return ok({
    search_id: `search_${idOf(query)}`,
    session_id: `session_${idOf(query)}`,
    results: hits.map(({ url, title, snippet, position, publishedAt }) => ({
      url,
      title,
      publish_date: position % 2 === 1 ? dayOf(publishedAt) : null,
      excerpts: [cutAs(settings.excerpt_settings, snippet)],
    })),
    warnings: null,
    usage: [{ name: 'sku_search', count: 1 }, ...usageOf('sku_search_additional_results', hits.length - 10)],
  });
}

function extract(call: Call): Reply {
  const { urls, objective, advanced_settings: settings } = check(extractRequest, call.body);
  const { read, unread } = readPages(urls, call.tuning);
  return ok({
    extract_id: `extract_${idOf(urls.join())}`,
    session_id: `session_${idOf(urls.join())}`,
    results: read.map(({ url, title, markdown }) => ({
      url,
      title,
      publish_date: null,
      excerpts: [passageOn(title, call.tuning)],
      full_content: settings.full_content ? cutAs(settings.full_content, markdown) : null,
    })),
    errors: unread.map(({ url, status }) => ({
      url,
      error_type: 'fetch_error',
      http_status_code: status,
      content: null,
    })),
    warnings: objective ? null : [{ type: 'warning', message: 'No objective was given.', detail: null }],
    usage: usageOf('sku_extract_excerpts', read.length),
  });
}

function respond(call: Call): Reply {
  const { input } = check(responsesRequest, call.body);
  const answer = answerTo(input, call.tuning);
  const annotations = [...answer.sources, ...answer.sources.slice(0, 1)].map(({ url, title }) => ({
    type: 'url_citation',
    url,
    title,
    start_index: 0,
    end_index: answer.text.length,
  }));
  const message = { type: 'message', role: 'assistant', status: 'completed' };
  return ok({
    id: `resp_${idOf(input)}`,
    object: 'response',
    status: 'completed',
    error: null,
    output: [
      { type: 'web_search_call', status: 'completed' },
      {
        ...message,
        phase: 'commentary',
        content: [{ type: 'output_text', text: 'Searching.', annotations: [] }],
      },
      { ...message, content: [{ type: 'output_text', text: answer.text, annotations }] },
    ],
    usage: { input_tokens: 20, output_tokens: 60, total_tokens: 80 },
  });
}

export interface Entity {
  name: string;
  url: string;
  description: string;
}

/** Each URL is a profile page, never the company's own site. */
export function entitiesFor(type: 'companies' | 'people', objective: string, count: number): Entity[] {
  if (type === 'companies') {
    return companiesFor(objective, count).map(({ name, profileUrl: url, description }) => ({
      name,
      url,
      description,
    }));
  }
  return peopleFor(objective, count).map(({ name, profileUrl, role, employer }) => ({
    name,
    url: profileUrl,
    description: `${role} at ${employer.name}, who has worked on`,
  }));
}

function searchEntities(call: Call): Reply {
  const { entity_type: type, objective, match_limit: limit } = check(entityRequest, call.body);
  const entities = entitiesFor(type, objective, limit);
  // The first entity comes again in last place, with a tracking parameter.
  if (entities[0]) entities[limit - 1] = { ...entities[0], url: `${entities[0].url}?trk=public_profile` };
  return ok({ entity_set_id: `entity_set_${idOf(objective)}`, entities });
}

function describeRun({ id, state, progress, input, startedAt }: Run): object {
  return {
    run_id: id,
    interaction_id: id,
    status: state === 'running' && progress === 0 ? 'queued' : state,
    is_active: state === 'running',
    processor: input.processor,
    created_at: startedAt,
    modified_at: null,
    error: state === 'failed' ? { ref_id: id, message: 'The task could not be completed.' } : undefined,
  };
}

function startRun(call: Call): Reply {
  const request = check(runRequest, call.body);
  if (!PROCESSORS.test(request.processor)) return error(403, 'Invalid processor')(call);
  return reply(202, describeRun(runs.start(call)));
}

function outputOf({ input: { input, task_spec } }: Run, report: string): object {
  const schema = task_spec?.output_schema;
  if (typeof schema === 'string' || schema?.type === 'text') return { type: 'text', content: report };
  if (!schema) return { type: 'json', content: { findings: report } };
  return { type: 'json', content: extractionFrom(input, jsonObject.optional().parse(schema.json_schema)) };
}

/** Blocks until the run ends. A failed run looks like an unknown one. */
async function resultOf(call: Call, id: string): Promise<Reply> {
  const deadline = Date.now() + check(resultQuery, call.query).timeout * 1000;
  while (runs.find(call, id)?.state === 'running') {
    if (Date.now() >= deadline) return error(408, 'The run is still active')(call);
    await sleep(RESULT_CHECK_MS, undefined, { ref: false });
  }
  const run = runs.find(call, id);
  if (run?.state !== 'completed') return error(404, 'The run failed or was not found')(call);
  const { include_domains: include, exclude_domains: exclude } = run.input.source_policy ?? {};
  const report = reportOn(run.input.input, call.tuning, { include, exclude });
  const citations = report.sources.map(({ url, title }) => ({ url, title, excerpts: null }));
  const basis = [{ field: 'output', reasoning: 'The sources agree.', confidence: null, citations }];
  return ok({ run: describeRun(run), output: { ...outputOf(run, report.text), basis } });
}

export const parallel: Simulator = {
  id: 'parallel',
  readKey: (call) =>
    call.headers['x-api-key'] ?? (call.path === RESPONSES_PATH ? bearerKey(call) : undefined),
  failures: {
    bad_key: error(401, 'Invalid API key'),
    quota: error(402, 'Insufficient credit'),
    rate_limit: error(429, 'Too many requests'),
    outage: error(500, 'Internal error'),
  },
  invalid,
  routes: {
    'POST /v1/search': search,
    'POST /v1/extract': extract,
    [`POST ${RESPONSES_PATH}`]: respond,
    [`POST ${ENTITY_SEARCH_PATH}`]: searchEntities,
    'POST /v1/tasks/runs': startRun,
    'GET /v1/tasks/runs/{id}': (call, id) => {
      const run = runs.find(call, id);
      return run ? ok(describeRun(run)) : error(404, 'Run not found')(call);
    },
    'GET /v1/tasks/runs/{id}/result': resultOf,
  },
};
