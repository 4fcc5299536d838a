import { expect, test } from 'vitest';
import { isPermitted } from './address-rules.js';

const NOT_PUBLIC = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 169.254.169.254 168.63.129.16
  172.16.0.1 172.31.255.255 192.0.0.192 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255
  :: ::1 0:0:0:0:0:0:0:1 ::7f00:1 ::ffff:10.0.0.1 ::ffff:a9fe:a9fe ::ffff:0:a00:1 64:ff9b::a00:1
  64:ff9b:1::1 2002:a00:1:: 2001::1 fc00::1 FD00:EC2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 nonsense`;
const PUBLIC = '1.1.1.1 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::101:101';

test('only public addresses are permitted', () => {
  expect(NOT_PUBLIC.split(/\s+/).filter((address) => isPermitted(address, []))).toEqual([]);
  expect(PUBLIC.split(' ').filter((address) => !isPermitted(address, []))).toEqual([]);
});

test('an allowed range permits its addresses in any spelling, and no others', () => {
  const addresses = ['10.1.2.3', '::ffff:10.1.0.1', 'fd00::5', '10.2.0.1', '127.0.0.1', 'fd01::5'];
  const permitted = addresses.filter((a) => isPermitted(a, ['10.1.0.0/16', 'fd00::/16']));
  expect(permitted).toEqual(addresses.slice(0, 3));
});
