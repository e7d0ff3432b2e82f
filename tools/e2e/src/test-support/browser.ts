import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const names = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  // With none on PATH, Playwright looks for an installed Chrome, and says so if there is none.
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: ['--disable-gpu', '--disable-quic'],
  });
}

export async function signIn(page, { owner_email, owner_password }) {
  await page.getByLabel('Email').fill(owner_email);
  await page.getByLabel('Password', { exact: true }).fill(owner_password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}
