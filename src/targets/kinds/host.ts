import { BlockList, isIP } from 'node:net';

const PRIVATE_RANGES = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
  // The IPv6 ranges that embed an IPv4 address are refused whole.
  '::/96',
  '::ffff:0:0:0/96',
  '64:ff9b::/32',
  '2002::/16',
  'fc00::/7',
  'fe80::/9',
  'ff00::/8',
];
const PRIVATE_NAME = /^[^.]*$|\.(?:localhost|localdomain|local|internal|home\.arpa)$/;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');

const privateAddresses = new BlockList();
for (const range of PRIVATE_RANGES) {
  const [network = '', bits] = range.split('/');
  privateAddresses.addSubnet(network, Number(bits), familyOf(network));
}

/** Whether a host, as `URL` gives it, lies outside this machine and its network. DNS is not asked. */
export function isPublicHost(host: string): boolean {
  const address = host.startsWith('[') ? host.slice(1, -1) : host;
  return isIP(address) ? !privateAddresses.check(address, familyOf(address)) : !PRIVATE_NAME.test(host);
}
