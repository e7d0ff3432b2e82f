import { gzipSync } from 'node:zlib';
import { callOn, file, html, linking, status } from './test-support/website.js';

const urlset = (origin, ...paths) =>
  `<?xml version="1.0"?><urlset>${paths.map((path) => `<url><loc> ${origin}${path} </loc><image:image><image:loc>${origin}/photo</image:loc></image:image></url>`).join('')}</urlset>`;

const site = (origin) => ({
  '/': html(
    'Home',
    '<a href="/plans#top">Our pricing</a><a href="/plans?utm_source=x">Again</a><a href="https://example.com/">Away</a><a href="/logo.png">Logo</a><a href="/private/a">Private</a>',
  ),
  '/docs': linking('Docs', '/plans'),
  '/robots.txt': file('text/plain', `User-agent: *\nDisallow: /private\nSitemap: ${origin}/index.xml`),
  '/index.xml': file(
    'text/xml',
    `<sitemapindex>${['/index.xml', '/a.xml.gz', '/gone.xml', '/b.txt'].map((path) => `<sitemap><loc><![CDATA[${origin}${path}]]></loc></sitemap>`).join('')}</sitemapindex>`,
  ),
  '/a.xml.gz': file(
    'application/gzip',
    gzipSync(urlset(origin, '/blog/prices-of-old', '/list?a=1&amp;b=2', '/private/b')),
  ),
  '/b.txt': file('text/plain', `${origin}/docs/install\r\nhttps://example.com/other\n`),
});

it("lists the page's links and every kind of sitemap, within the site and its robots.txt", async () => {
  const { paths, result, costNanoUsd } = await callOn(site, 'web_map');
  expect(paths).toEqual(['/', '/plans', '/blog/prices-of-old', '/list?a=1&b=2', '/docs/install']);
  expect(result.links.map(({ title }) => title)).toEqual(['Home', 'Our pricing', null, null, null]);
  expect(costNanoUsd).toBe(200_000n);
});

it('ranks by the words of the search, in paths and in titles', async () => {
  expect((await callOn(site, 'web_map', { search: 'Pricing', max_results: 2 })).paths).toEqual([
    '/plans',
    '/blog/prices-of-old',
  ]);
});

it('puts the section that was asked for first', async () => {
  expect((await callOn(site, 'web_map', { url: '/docs', max_results: 2 })).paths).toEqual([
    '/docs',
    '/docs/install',
  ]);
});

it('finds the usual sitemap of a site that refuses its start page, and lists 5,000 URLs', async () => {
  const listed = Array.from({ length: 6000 }, (_, index) => `/p/${index}`);
  const routes = (origin) => ({
    '/': status(403),
    '/sitemap.xml': file('text/xml', urlset(origin, ...listed)),
  });
  expect((await callOn(routes, 'web_map', { max_results: 5000 })).paths).toEqual(listed.slice(0, 5000));
});

it.each([
  [{}, 'target_missing'],
  [{ '/': status(403) }, 'target_unreadable'],
  [
    { '/': 'Home', '/robots.txt': file('text/plain', 'User-agent: Toolbooth\nDisallow: /') },
    'target_missing',
  ],
  [{ '/': 'Home', '/robots.txt': status(500) }, 'target_unreadable'],
])('fails where there is nothing that it may list (%#)', async (routes, kind) => {
  await expect(callOn(routes, 'web_map')).rejects.toMatchObject({ kind });
});
