import {
  actsAsOperator,
  type Caller,
  isSpender,
  type ManagementOperation,
  roles,
  ToolboothError,
} from '@toolbooth/contracts';

/** Refuses a caller who lacks an operation's permission. An unknown organization looks like someone else's. */
export function checkPermission(
  operation: ManagementOperation,
  caller: Caller,
  organizationId: string,
): void {
  const refusal = refusalOf(operation, caller, organizationId);
  if (refusal !== undefined) throw new ToolboothError('forbidden', refusal);
}

function refusalOf(
  { permission, openToApps }: ManagementOperation,
  caller: Caller,
  organizationId: string,
): string | undefined {
  if (permission === 'spender')
    return caller.kind === 'app' && !openToApps
      ? 'An app can only call tools. Use an API key here.'
      : undefined;
  if (isSpender(caller))
    return 'An API key or an app cannot manage anything. Sign in, or use the admin token.';
  if (permission === 'person')
    return caller.kind === 'person' ? undefined : 'This is about a person. Sign in first.';
  if (caller.kind === 'operator' || actsAsOperator(caller)) return undefined;
  if (permission === 'operator') return 'Only an operator can do this.';

  const role =
    Object.hasOwn(caller.roleByOrganization, organizationId) && caller.roleByOrganization[organizationId];
  if (!role) return 'You are not a member of this organization.';
  return roles.indexOf(role) < roles.indexOf(permission)
    ? `This takes the ${permission} role in this organization.`
    : undefined;
}
