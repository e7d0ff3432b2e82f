import { ToolboothError } from '@toolbooth/contracts';
import type { Trust } from '../generated/client.js';
import { patternsMatching } from './subjects.js';
import type { Workload } from './workload-tokens.service.js';

/**
 * The longest match among the trusts for a workload's issuer and subject. A refusal quotes only the token, so it
 * tells nothing of any organization.
 */
export function chooseTrust<Row extends Trust>({ subject, audiences }: Workload, matching: Row[]): Row {
  const patterns = patternsMatching(subject);
  const rankOf = (trust: Row): number => patterns.indexOf(trust.subject);
  const [best, ...others] = matching
    .filter(({ audience }) => audiences.includes(audience))
    .sort((one, other) => rankOf(one) - rankOf(other));
  if (!best)
    throw new ToolboothError(
      'invalid_token',
      `No trust matches this token’s subject (${subject}) together with its audience (${audiences.join(', ')}). Check the audience that it was made for, or ask the operator for a trust.`,
    );
  // Trusts of one audience never tie, and never overlap across projects.
  if (others.some((other) => other.projectId !== best.projectId || rankOf(other) === rankOf(best)))
    throw new ToolboothError(
      'invalid_token',
      'This token’s audiences match several trusts. Use a token with one audience.',
    );
  return best;
}
