import { type listWholeAuditLog, managementOperations, type OutputOf } from '@toolbooth/contracts';

type SummarizedRecord = Omit<OutputOf<typeof listWholeAuditLog>['items'][number], 'summary'>;

const MAX_VALUE_LENGTH = 120;

/** `{target}` is the target's name, and any other `{field}` comes from the details. */
const phrases: Partial<Record<string, string>> = {
  'auth.apps.connect': 'connected the app {target}',
  'auth.apps.update': 'changed the app {target}',
  'auth.apps.disconnect': 'disconnected the app {target}',
  'auth.apps.revoke': 'signed out of the app {target}',
  'auth.invitations.create': 'invited {target} as {role}',
  'auth.invitations.revoke': 'withdrew the invitation of {target}',
  'auth.invitations.accept': 'joined as {role}',
  'auth.keys.create': 'created the API key {target}',
  'auth.keys.update': 'changed the API key {target}',
  'auth.keys.revoke': 'revoked the API key {target}',
  'auth.members.update': 'changed the member {target}',
  'auth.members.remove': 'removed the member {target}',
  'auth.members.followGroups': 'was given the role of their SSO groups',
  'auth.organizations.create': 'created the organization {target}',
  'auth.organizations.update': 'changed the organization {target}',
  'auth.organizations.configure': 'changed the terms of {target}',
  'auth.organizations.erase': 'erased an organization',
  'auth.people.erase': 'erased a person',
  'auth.people.claimAccount': 'took over their account by {method}',
  'auth.people.resetPassword': 'made a password link for {target}',
  'auth.people.setPassword': 'set a new password',
  'auth.people.signIn': 'signed in by {method}',
  'auth.people.signUp': 'signed up',
  'auth.people.update': 'changed the account of {target}',
  'auth.people.updateMe': 'changed their account',
  'auth.project-members.add': 'added {target} to a project',
  'auth.project-members.remove': 'removed {target} from a project',
  'auth.projects.create': 'created the project {target}',
  'auth.projects.update': 'changed the project {target}',
  'auth.teams.apply': 'applied a file of teams',
  'auth.tokens.create': 'created the management token {target} with the role {role}',
  'auth.tokens.revoke': 'revoked the management token {target}',
  'auth.trusts.create': 'created the trust {target} for {subject}',
  'auth.trusts.update': 'changed the trust {target}',
  'auth.trusts.delete': 'removed the trust {target}',
  'billing.accounts.set_threshold': 'changed the low balance alert',
  'billing.accounts.update': 'changed the terms of {target}',
  'billing.credits.grant': 'granted {amount} of credits to {target}',
  'billing.purchases.create': 'began to buy {amount} of credits',
  'jobs.approvals.decide': 'chose to {decision} a call of {target}',
  'jobs.organization-jobs.cancel': 'cancelled a job of {target}',
  'jobs.webhooks.create': 'added the webhook {target}',
  'jobs.webhooks.update': 'changed the webhook {target}',
  'jobs.webhooks.delete': 'deleted the webhook {target}',
  'jobs.webhooks.test': 'tested the webhook {target}',
  'jobs.webhooks.resend': 'resent a delivery of the webhook {target}',
  'router.provider-keys.create': 'added the provider key {target}',
  'router.provider-keys.update': 'changed the provider key {target}',
  'router.provider-keys.delete': 'deleted the provider key {target}',
  'router.provider-keys.test': 'tested the provider key {target}',
  'router.connections.create': 'connected their account at {target}',
  'router.connections.delete': 'disconnected their account at {target}',
  'router.tool-sources.create': 'added the tool source {target}',
  'router.tool-sources.update': 'changed the tool source {target}',
  'router.tool-sources.refresh': 'refreshed the tool source {target}',
  'router.tool-sources.delete': 'removed the tool source {target}',
};

/** What setting and clearing a flag are called. */
const flagWords: Partial<Record<string, [set: string, cleared: string]>> = {
  archived: ['archived', 'restored'],
  disabled: ['disabled', 'enabled'],
  suspended: ['suspended', 'resumed'],
};

const amountFields = [
  'amount',
  'limit',
  'monthly_budget',
  'byok_allowance',
  'low_balance_threshold',
  'price',
];
/** These only follow from other fields. */
const derivedFields = ['status', 'set_by_admin', 'disabled_reason', 'state_since'];

const dollars = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumFractionDigits: 9,
});

/** Such as `ada@example.com changed the project “Crawler”: limit from none to $5.00; archived.` */
export function summaryOf(record: SummarizedRecord): string {
  const changes = Object.entries(record.changes)
    .filter(([field]) => !derivedFields.includes(field))
    .map(([field, change]) => describeChange(field, change));
  return `${record.actor_label} ${phraseOf(record)}${changes.length > 0 ? ': ' : ''}${changes.join('; ')}.`;
}

function phraseOf({ action, target_name, target_id, details }: SummarizedRecord): string {
  // Release 0.1.0 kept no names, but a creation's details hold one.
  const name = target_name ?? details.name ?? details.email ?? target_id;
  const phrase = phrases[action] ?? `did ${describeAction(action)}${name === null ? '' : ' on {target}'}`;
  return phrase.replace(/\{(\w+)\}/g, (_, field: string) => {
    if (field === 'target') return describeValue(field, name);
    // An erasure empties the details.
    const value = details[field] ?? '(erased)';
    if (field === 'method' && value === 'sso') return 'SSO';
    return typeof value === 'string' && !amountFields.includes(field) ? value : describeValue(field, value);
  });
}

function describeAction(action: string): string {
  return `“${managementOperations.find(({ name }) => name === action)?.summary ?? action}”`;
}

function describeChange(field: string, { from, to }: SummarizedRecord['changes'][string]): string {
  const label = field.replaceAll('_', ' ').replace('byok', 'own-key');
  if (to === undefined) return `${label} replaced`;
  return (
    flagWords[field]?.[to ? 0 : 1] ??
    `${label} from ${describeValue(field, from)} to ${describeValue(field, to)}`
  );
}

function describeValue(field: string, value: unknown): string {
  if (value === null || value === undefined) return field === 'tools' || field === 'events' ? 'all' : 'none';
  if (amountFields.includes(field) && Number.isFinite(Number(value))) return dollars.format(Number(value));
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (Array.isArray(value) && value.length === 0) return 'none';
  const text =
    typeof value === 'string'
      ? `“${value}”`
      : JSON.stringify(value).replaceAll('"', '').replaceAll(',', ', ');
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…` : text;
}
