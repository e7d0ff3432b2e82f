export interface Answer<Body = unknown> {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON, else text. */
  body: Body;
}

type HeaderValues = Record<string, string>;

/** REST as one caller. It returns every answer, whatever its status. */
export class Client {
  constructor(
    readonly url: string,
    readonly token?: string,
  ) {}

  get<Body>(path: string, headers?: HeaderValues): Promise<Answer<Body>> {
    return this.send('GET', path, undefined, headers);
  }

  post<Body>(path: string, body?: unknown, headers?: HeaderValues): Promise<Answer<Body>> {
    return this.send('POST', path, body, headers);
  }

  patch<Body>(path: string, body: unknown): Promise<Answer<Body>> {
    return this.send('PATCH', path, body);
  }

  delete<Body>(path: string): Promise<Answer<Body>> {
    return this.send('DELETE', path);
  }

  /** A tools-style call. `fields` go beside the arguments: `provider` and `cache`. */
  call<Body>(tool: string, args: unknown, fields?: object, headers?: HeaderValues): Promise<Answer<Body>> {
    return this.post(`/v1/tools/${tool}`, { arguments: args, ...fields }, headers);
  }

  /** What is under `data` in an answer that must be a success. */
  async data<Data>(path: string, body?: unknown): Promise<Data> {
    const answer = await this.send<{ data: Data }>(body === undefined ? 'GET' : 'POST', path, body);
    if (answer.status >= 300)
      throw new Error(`${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
    return answer.body.data;
  }

  /** A string is sent as it is, and anything else as JSON. */
  async send<Body>(
    method: string,
    path: string,
    body?: unknown,
    headers?: HeaderValues,
  ): Promise<Answer<Body>> {
    const response = await fetch(this.url + path, {
      method,
      redirect: 'manual',
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: (isJson ? JSON.parse(text) : text) as Body,
    };
  }
}
