import ipaddr from 'ipaddr.js';
import { currencyDigits } from '../values/currency.js';
import type { Format } from './variables.js';

export const text: Format<string> = { expected: 'text', read: (value) => value };

export function secret(length: number): Format<string> {
  return {
    expected: `at least ${length} characters long`,
    read: (value) => (value.length >= length ? value : undefined),
  };
}

export const token: Format<string> = {
  expected: 'at least 24 characters long, in ASCII and without spaces',
  read: (value) => (/^[!-~]{24,}$/.test(value) ? value : undefined),
};

export function integer(min: number, max: number): Format<number> {
  return {
    expected: `a whole number from ${min} to ${max}`,
    read: (value) =>
      /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max
        ? Number(value)
        : undefined,
  };
}

export function oneOf<Word extends string>(words: readonly Word[]): Format<Word> {
  return {
    expected: `one of ${words.join(', ')}`,
    read: (value) => words.find((word) => word === value.toLowerCase().replaceAll('_', '-')),
  };
}

export const flag: Format<boolean> = {
  expected: 'true or false',
  read: (value) =>
    /^(true|1)$/i.test(value) ? true : /^(false|0)$/i.test(value) ? false : undefined,
};

function measure(
  expected: string,
  units: Record<string, number>,
  min: number,
  max: number,
): Format<number> {
  return {
    expected,
    read(value) {
      const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(value.toLowerCase()) ?? [];
      const total = Math.round(Number(count) * (units[unit] ?? NaN));
      return total >= min && total <= max ? total : undefined;
    },
  };
}

const DAY = 86_400_000;
const TIME_UNITS = { ms: 1, '': 1000, s: 1000, m: 60_000, h: 3_600_000, d: DAY };

/** In milliseconds. */
export const duration = measure('a time such as 500ms, 5s, 2m or 1h', TIME_UNITS, 0, 36_500 * DAY);
export const MAX_TIMEOUT_MS = 3_600_000;
export const timeout = measure('a time from 1ms to 1h, such as 15s', TIME_UNITS, 1, MAX_TIMEOUT_MS);

export const bytes = measure(
  'a size of at most 64MiB, such as 5242880 or 5MiB',
  { '': 1, kb: 1000, kib: 1024, mb: 1e6, mib: 2 ** 20 },
  1,
  2 ** 26,
);

export function list<Value>(item: Format<Value>): Format<Value[]> {
  return {
    expected: `a list with commas between, each ${item.expected}`,
    read(value) {
      const entries = value.split(',').map((entry) => entry.trim());
      const items = entries.filter(Boolean).map((entry) => item.read(entry));
      return items.length > 0 && items.every((entry) => entry !== undefined) ? items : undefined;
    },
  };
}

export function url(...protocols: string[]): Format<string> {
  return {
    expected: `a URL that starts with ${protocols.map((name) => `${name}://`).join(' or ')}`,
    // A PostgreSQL URL may leave its host empty and name a socket in the query.
    read: (value) =>
      protocols.some((name) => value.startsWith(`${name}://`)) &&
      URL.canParse(value.replace('@/', '@socket/'))
        ? value
        : undefined,
  };
}

export const cidr: Format<string> = {
  expected: 'an address range such as 10.0.0.0/8',
  read(value) {
    if (ipaddr.isValidCIDR(value)) return value;
    if (!ipaddr.isValid(value)) return undefined;
    return `${value}/${ipaddr.parse(value).kind() === 'ipv4' ? 32 : 128}`;
  },
};

export const trustProxy: Format<boolean | number | string> = {
  expected: 'true, false, a number of proxies, or a list of addresses and ranges',
  read(value) {
    if (/^\d+$/.test(value)) return Number(value);
    const isRange = (entry: string): boolean =>
      /^(loopback|linklocal|uniquelocal)$/.test(entry) || cidr.read(entry) !== undefined;
    return flag.read(value) ?? (list(text).read(value)?.every(isRange) ? value : undefined);
  },
};

export const currency: Format<string> = {
  expected: 'an ISO 4217 code such as IDR',
  read: (value) =>
    currencyDigits(value.toUpperCase()) === undefined ? undefined : value.toUpperCase(),
};

export const patternWithGroup: Format<RegExp> = {
  expected: 'a regular expression with a group, such as ^(\\d+)-',
  read(value) {
    try {
      // The empty alternative always matches, which shows how many groups there are.
      return new RegExp(`${value}|`).exec('')?.length === 1 ? undefined : new RegExp(value);
    } catch {
      return undefined;
    }
  },
};
