import { retained } from '../quotas.js';
import type { Prisma } from '../storage/prisma.js';

export async function extendApp(prisma: Prisma, appId: string, until: Date): Promise<void> {
  await prisma.$executeRaw`
    UPDATE connected_apps SET refreshed_at = now(), expires_at = greatest(expires_at, ${until}) WHERE id = ${appId}`;
}

export async function deleteOldestTokens(prisma: Prisma, appId: string, kind: string): Promise<void> {
  await prisma.$executeRaw`
    DELETE FROM oauth_records WHERE kind = ${kind} AND id_hash IN (
      SELECT id_hash FROM oauth_records WHERE app_id = ${appId} AND kind = ${kind}
      ORDER BY expires_at DESC OFFSET ${retained.tokensPerApp}
    )`;
}

/**
 * Bounds what strangers can store from many networks. A client with a connected app is never deleted. Clients
 * that once had a token, which expire much later, are counted apart so that they cannot crowd out new ones.
 */
export async function deleteOldestWithoutApp(prisma: Prisma): Promise<void> {
  await prisma.$executeRaw`
    WITH ranked AS (
      SELECT kind, id_hash,
        row_number() OVER (PARTITION BY kind, expires_at > now() + '30 days' ORDER BY expires_at DESC) AS rank
      FROM oauth_records
      WHERE app_id IS NULL AND NOT EXISTS (
        SELECT FROM connected_apps
        WHERE id_hash = translate(encode(sha256(convert_to(client_id, 'UTF8')), 'base64'), '+/=', '-_')
      )
    )
    DELETE FROM oauth_records WHERE (kind, id_hash) IN (SELECT kind, id_hash FROM ranked WHERE rank > ${retained.oauthRecordsWithoutApp})`;
}
