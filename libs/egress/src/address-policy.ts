import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** The only IPv6 block that is handed out for the internet. */
const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');

/** Says whether a user's URL may reach an IP address: a public one, or one in `allowedRanges`. */
export function addressPolicy(allowedRanges: string[]): (address: string) => boolean {
  const ranges = allowedRanges.map(toRange);
  return (written) => {
    if (!ipaddr.isValid(written)) return false;
    const address = ipaddr.parse(written);
    // An IPv4-mapped address is never public, but the operator's IPv4 ranges hold it.
    const forms = [address, ipaddr.process(written)];
    return isPublic(address) || ranges.some((range) => forms.some((form) => isWithin(form, range)));
  };
}

function isPublic(address: Address): boolean {
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || isWithin(address, GLOBAL_UNICAST));
}

function isWithin(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

function toRange(written: string): [Address, number] {
  if (written.includes('/')) return ipaddr.parseCIDR(written);
  const address = ipaddr.parse(written);
  return [address, address.toByteArray().length * 8];
}
