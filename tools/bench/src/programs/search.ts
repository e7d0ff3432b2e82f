import { Pool } from 'undici';

interface Reply {
  results: { title: string; url: string; content: string; score: number }[];
}

/** The least that any gateway does: it asks the provider, and maps the answer. */
export function searcher(providerUrl: string): (query: string) => Promise<object> {
  const pool = new Pool(providerUrl);
  const headers = { 'content-type': 'application/json', authorization: 'Bearer key' };
  return async (query) => {
    const { body } = await pool.request({
      method: 'POST',
      path: '/tavily/search',
      headers,
      body: JSON.stringify({ query, max_results: 5 }),
    });
    const { results } = (await body.json()) as Reply;
    return {
      query,
      results: results.map(({ title, url, content, score }) => ({ title, url, snippet: content, score })),
    };
  };
}
