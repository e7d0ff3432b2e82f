import { writeFile } from 'node:fs/promises';
import { pages, render } from './pages.js';

for (const page of pages) {
  const { path, written, current } = await render(page);
  if (written !== current) await writeFile(path, current);
  console.log(`docs/${page.file}: ${written === current ? 'up to date' : 'rewritten'}`);
}
