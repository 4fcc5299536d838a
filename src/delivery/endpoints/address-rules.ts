import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
/** This address is in a public range, but on Azure it reaches the virtual machine's host agent. */
const AZURE_HOST = '168.63.129.16';

/** Whether an endpoint may have this IP address: it is public, or within a range that is allowed. */
export function isPermitted(text: string, allowedCidrs: readonly string[]): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = unwrap(ipaddr.process(text));
  return isPublic(address) || allowedCidrs.some((cidr) => isWithin(address, cidr));
}

/** A NAT64 address leads to the IPv4 address in its last four bytes. */
function unwrap(address: Address): Address {
  const wrapped = address instanceof ipaddr.IPv6 && address.match(NAT64);
  return wrapped ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function isPublic(address: Address): boolean {
  if (address.range() !== 'unicast') return false;
  if (address instanceof ipaddr.IPv6) return address.match(GLOBAL_IPV6);
  return address.toString() !== AZURE_HOST;
}

function isWithin(address: Address, cidr: string): boolean {
  const range = ipaddr.parseCIDR(cidr);
  return range[0].kind() === address.kind() && address.match(range);
}
