import type { ErrorCode } from '../errors/error-codes.js';
import { type Failure, ToolboothError } from '../errors/toolbooth-error.js';
import {
  canonicalToolName,
  type ToolDescriptor,
  toolNotFound,
  type ToolProvider,
} from '../tools/descriptor.js';
import type { DomainFilter } from './domains.js';
import { type Policy, type PolicyLevel, policyOf, type Subject } from './policy.js';
import type { RuleName } from './rules.js';

type GovernedProvider = Pick<ToolProvider, 'id' | 'forwardsTo' | 'maxFilterDomains'>;

/** What the rules read of a tool. */
export interface GovernedTool extends Pick<
  ToolDescriptor,
  'name' | 'readOnly' | 'pages' | 'organizationIds'
> {
  providers: GovernedProvider[];
}

export interface Refusal {
  outcome: 'refused';
  level: string;
  rule: RuleName;
  failure: Failure;
}

export type Verdict =
  | { outcome: 'allowed' }
  | { outcome: 'needs_approval'; level: string }
  | Refusal
  /** Its source is not granted to the organization, so the tool does not exist there. */
  | { outcome: 'hidden' };

const remedyOfLevel: Partial<Record<string, string>> = {
  organization: 'Ask the operator to change it.',
  trust: 'Ask the operator to change it.',
  'child key': 'Make another with its parent key.',
};

type Check = (level: PolicyLevel, tool: GovernedTool, policy: Policy) => Refusal | undefined;

/** Each level must pass each of these. */
const checks: Check[] = [checkToolName, checkReadOnly, checkPages, checkProviders];

/**
 * Whether a caller may use a tool, whatever the arguments. Lists and calls both ask this, so they cannot disagree.
 * The first level that refuses is the one named.
 */
export function decide(subject: Subject, tool: GovernedTool): Verdict {
  if (!isGranted(tool, subject.organizationId)) return { outcome: 'hidden' };
  const policy = policyOf(subject);
  for (const level of policy.levels) {
    for (const check of checks) {
      const refusal = check(level, tool, policy);
      if (refusal) return refusal;
    }
  }
  const asking = policy.levels.find(({ approvalTools }) =>
    approvalTools.covers(canonicalToolName(tool.name)),
  );
  return asking ? { outcome: 'needs_approval', level: asking.name } : { outcome: 'allowed' };
}

export function isGranted({ organizationIds }: Pick<GovernedTool, 'organizationIds'>, id: string): boolean {
  return organizationIds?.includes(id) ?? true;
}

export function mayCall(subject: Subject, tool: GovernedTool): boolean {
  const { outcome } = decide(subject, tool);
  return outcome === 'allowed' || outcome === 'needs_approval';
}

/** `decide`, with a refusal thrown. */
export function requireAccess(
  subject: Subject,
  tool: GovernedTool,
): Extract<Verdict, { outcome: 'allowed' | 'needs_approval' }> {
  const verdict = decide(subject, tool);
  if (verdict.outcome === 'hidden') throw toolNotFound();
  if (verdict.outcome === 'refused') throw ToolboothError.from(verdict.failure);
  return verdict;
}

/** Why a page on this host may not be read, if it may not. */
export function refusalOfHost({ levels }: Policy, host: string): Refusal | undefined {
  for (const level of levels) {
    const refusal = checkHost(level, host);
    if (refusal) return refusal;
  }
  return undefined;
}

/** Why a provider may not be sent a call of this tool, if it may not. */
export function refusalOfProvider(
  { levels }: Policy,
  tool: GovernedTool,
  provider: GovernedProvider,
): Refusal | undefined {
  for (const level of levels) {
    if (denies(level, provider))
      return refuse(level, 'denied_providers', 'no_allowed_providers', `excludes ${provider.id}`);
    if (!canServe(provider, tool, level.domainFilter))
      return refuse(
        level,
        domainRuleOf(level),
        'domain_not_allowed',
        `excludes ${provider.id}, which does not take it`,
      );
  }
  return undefined;
}

export function mayUseProvider(policy: Policy, tool: GovernedTool, provider: GovernedProvider): boolean {
  return refusalOfProvider(policy, tool, provider) === undefined;
}

function checkToolName(level: PolicyLevel, tool: GovernedTool): Refusal | undefined {
  const name = canonicalToolName(tool.name);
  if (level.tools && !level.tools.covers(name))
    return refuse(level, 'tools', 'tool_not_allowed', `does not include ${tool.name}`);
  return level.deniedTools.covers(name)
    ? refuse(level, 'denied_tools', 'tool_not_allowed', `includes ${tool.name}`)
    : undefined;
}

function checkReadOnly(level: PolicyLevel, tool: GovernedTool): Refusal | undefined {
  return level.readOnly && !tool.readOnly
    ? refuse(level, 'read_only', 'tool_not_allowed', `excludes ${tool.name}, which can change something`)
    : undefined;
}

function checkPages(level: PolicyLevel, { name, pages }: GovernedTool): Refusal | undefined {
  if (!pages) return undefined;
  if (level.domainFilter?.allowed?.length === 0)
    return refuse(level, domainRuleOf(level), 'domain_not_allowed', `leaves no domain for ${name} to read`);
  return pages.host === undefined ? undefined : checkHost(level, pages.host);
}

function checkHost(level: PolicyLevel, host: string): Refusal | undefined {
  if (level.allowedDomains && !level.allowedDomains.covers(host))
    return refuse(level, 'allowed_domains', 'domain_not_allowed', `does not include ${host}`);
  return level.deniedDomains.covers(host)
    ? refuse(level, 'denied_domains', 'domain_not_allowed', `includes ${host}`)
    : undefined;
}

/** Refuses at the level that takes away the tool's last provider. */
function checkProviders(level: PolicyLevel, tool: GovernedTool, policy: Policy): Refusal | undefined {
  if (tool.providers.length === 0 || (level.deniedProviders.size === 0 && !tool.pages?.unseen))
    return undefined;
  const soFar = { ...policy, levels: policy.levels.slice(0, policy.levels.indexOf(level) + 1) };
  if (tool.providers.some((provider) => mayUseProvider(soFar, tool, provider))) return undefined;
  const refusals = tool.providers.map((provider) => refusalOfProvider(soFar, tool, provider));
  if (!refusals.some((refusal) => refusal?.level === level.name && refusal.rule !== 'denied_providers'))
    return refuse(level, 'denied_providers', 'no_allowed_providers', `leaves no provider of ${tool.name}`);
  const reason = `excludes ${tool.name}: it chooses its own pages, and no allowed provider takes the rule`;
  return refuse(level, domainRuleOf(level), 'domain_not_allowed', reason);
}

function denies({ deniedProviders }: PolicyLevel, { id, forwardsTo }: GovernedProvider): boolean {
  return deniedProviders.has(id) || (forwardsTo?.some((upstream) => deniedProviders.has(upstream)) ?? false);
}

/** Pages that we cannot see are kept to the domain rules only by a provider that takes them whole. */
function canServe(provider: GovernedProvider, { pages }: GovernedTool, filter: DomainFilter | null): boolean {
  if (!filter || !pages?.unseen) return true;
  return (filter.allowed?.length ?? 0) + filter.denied.length <= (provider.maxFilterDomains ?? -1);
}

function domainRuleOf({ allowedDomains }: PolicyLevel): RuleName {
  return allowedDomains ? 'allowed_domains' : 'denied_domains';
}

function refuse({ name: level }: PolicyLevel, rule: RuleName, code: ErrorCode, reason: string): Refusal {
  const message = `This ${level}'s \`${rule}\` rule ${reason}. ${remedyOfLevel[level] ?? 'Ask an admin to change it.'}`;
  return { outcome: 'refused', level, rule, failure: { code, message } };
}
