import { parseHTML } from 'linkedom';

export interface Login {
  email: string;
  password: string;
}

/** Where a visit ended: on a page, or at a redirect that leaves the known origins. */
export interface Arrival {
  url: URL;
  status: number;
  headers: Headers;
  html: string;
  /** What a person reads, on one line. */
  text: string;
}

interface Markup {
  textContent: string;
  getAttribute(name: string): string | null;
  querySelector(selector: string): Markup | null;
  querySelectorAll(selector: string): Markup[];
}

function mainOf(html: string): Markup | null {
  return (parseHTML(html) as unknown as { document: Markup }).document.querySelector('main');
}

/** Keeps cookies, follows redirects and fills in forms, for tests whose subject is not the browser. */
export class Visitor {
  readonly cookies = new Map<string, string>();

  /** Redirects are followed within these origins only. The first is home. */
  constructor(
    private readonly origins: [home: string, ...others: string[]],
    private readonly headers: Record<string, string> = {},
  ) {}

  async open(address: string | URL, form?: Record<string, string>): Promise<Arrival> {
    const url = new URL(address, this.origins[0]);
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie, ...this.headers },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    const { status, headers } = response;
    const html = await response.text();
    for (const line of headers.getSetCookie()) {
      const [, name = '', value] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }

    const location = headers.get('location');
    const next = location === null ? undefined : new URL(location, url);
    if (next && this.origins.includes(next.origin)) return this.open(next);
    const text = (html.includes('<main') ? (mainOf(html)?.textContent ?? '') : html)
      .replace(/\s+/g, ' ')
      .trim();
    return { url: next ?? url, status, headers, html, text };
  }

  /** Sends the page's form with its hidden fields, the first option of each list, and what is typed. */
  submit(page: Arrival, typed: Record<string, string> = {}): Promise<Arrival> {
    const form = mainOf(page.html)?.querySelector('form');
    if (!form) throw new Error(`No form at ${page.url.href}: ${page.text}`);
    const preset = form
      .querySelectorAll('input[type=hidden], select')
      .map((control): [string, string] => [
        control.getAttribute('name') ?? '',
        (control.querySelector('option') ?? control).getAttribute('value') ?? '',
      ]);
    return this.open(new URL(form.getAttribute('action') ?? '', page.url), {
      ...Object.fromEntries(preset),
      ...typed,
    });
  }

  async signIn({ email, password }: Login): Promise<Arrival> {
    return this.submit(await this.open('/auth/sign-in'), { email, password });
  }
}
