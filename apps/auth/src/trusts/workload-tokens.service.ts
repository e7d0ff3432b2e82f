import { Injectable } from '@nestjs/common';
import { MAX_SUBJECT_LENGTH, plainText, ToolboothError } from '@toolbooth/contracts';
import { decodeJwt, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { hashOf } from '../secrets/secrets.service.js';
import { IssuersService } from './issuers.service.js';

const MAX_CACHED_CHARS = 32_000_000;
const MAX_AUDIENCES = 20;
const MAX_QUOTED_LENGTH = 200;
/** For an issuer whose clock is ahead of ours. It does not lengthen a token's life. */
const CLOCK_TOLERANCE_SECONDS = 60;

/** What a verified token says. */
export interface Workload {
  issuer: string;
  subject: string;
  audiences: string[];
  /** In epoch milliseconds. */
  expiresAt: number;
}

/** Compared as it is, so it is not trimmed. */
function claimText(maxLength: number): z.ZodType<string> {
  return z.string().refine((text) => plainText(maxLength).safeParse(text).success);
}

const audience = claimText(MAX_SUBJECT_LENGTH);
const requiredClaims = z.object({
  sub: claimText(MAX_SUBJECT_LENGTH),
  aud: z.union([audience, z.array(audience).min(1).max(MAX_AUDIENCES)]),
  exp: z.number(),
});

export function isJwt(secret: string): boolean {
  return /^ey[\w-]*\.[\w-]*\.[\w-]*$/.test(secret);
}

/** Verifies the JWTs of trusted issuers, each once. */
@Injectable()
export class WorkloadTokensService {
  private readonly verified = new LRUCache<string, Workload>({
    maxSize: MAX_CACHED_CHARS,
    sizeCalculation: (workload, key) => key.length + JSON.stringify(workload).length,
  });

  constructor(private readonly issuers: IssuersService) {}

  async verify(token: string): Promise<Workload> {
    const key = hashOf(token);
    const workload = this.verified.get(key) ?? (await this.read(token).catch(explain));
    if (workload.expiresAt <= Date.now()) throw expired();
    this.verified.set(key, workload);
    return workload;
  }

  private async read(token: string): Promise<Workload> {
    const issuer = z.string().catch('').parse(decodeJwt(token).iss);
    const keys = this.issuers.keysOf(issuer);
    if (!keys)
      throw invalidToken(
        `This token’s issuer, ${JSON.stringify(issuer.slice(0, MAX_QUOTED_LENGTH))}, is not trusted here. Ask the operator to add it.`,
      );
    const payload =
      (keys.known && (await verifyWith(token, keys.known.find))) ?? (await this.verifyAfresh(token, issuer));
    const { data: claims, error } = requiredClaims.safeParse(payload);
    if (!claims)
      throw invalidToken(
        `This token’s \`${String(error.issues[0]?.path[0])}\` is missing or cannot be used.`,
      );
    return { issuer, subject: claims.sub, audiences: [claims.aud].flat(), expiresAt: claims.exp * 1000 };
  }

  /** The issuer may have rotated its keys. */
  private async verifyAfresh(token: string, issuer: string): Promise<JWTPayload> {
    const { known, error } = await this.issuers.refresh(issuer);
    if (!known)
      throw new ToolboothError(
        'tools_unavailable',
        'The keys of this token’s issuer could not be fetched. Try again, or tell the operator.',
        { retryAfterMs: 5000 },
      );
    const payload = await verifyWith(token, known.find);
    if (payload) return payload;
    const outage = error ? ', and newer keys could not be fetched' : '';
    throw invalidToken(`This token’s signature matches no key of its issuer${outage}. Get a new token.`);
  }
}

/** Undefined if none of the keys signed it. */
async function verifyWith(token: string, find: JWTVerifyGetKey): Promise<JWTPayload | undefined> {
  try {
    return (await jwtVerify(token, find, { clockTolerance: CLOCK_TOLERANCE_SECONDS })).payload;
  } catch (error) {
    if (error instanceof errors.JWKSMultipleMatchingKeys) {
      for await (const key of error) {
        const payload = await verifyWith(token, () => key);
        if (payload) return payload;
      }
    } else if (!(
      error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWSSignatureVerificationFailed
    ))
      throw error;
    return undefined;
  }
}

function explain(error: unknown): never {
  if (error instanceof errors.JWTExpired) throw expired();
  if (error instanceof errors.JWTClaimValidationFailed && error.claim === 'nbf')
    throw invalidToken('This token is not valid yet. Check its issuer’s clock.');
  if (error instanceof errors.JOSEError)
    throw invalidToken(
      'This is not a JWT that is signed with its issuer’s private key. Send the whole token.',
    );
  throw error;
}

function expired(): ToolboothError {
  return invalidToken('This token has expired. Get a new one, or read its file again.');
}

function invalidToken(message: string): ToolboothError {
  return new ToolboothError('invalid_token', message);
}
