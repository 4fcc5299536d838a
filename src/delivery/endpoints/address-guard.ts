import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import { Refusal } from '../../platform/values/refusal.js';
import { isPermitted } from './address-rules.js';

/** How long an API call that sets a URL waits for its host name to resolve. */
const DNS_TIMEOUT_MS = 2000;

/** Keeps endpoints from pointing at the private network that Tangguh runs in (SSRF). */
@Injectable()
export class AddressGuard {
  /**
   * The lookups in progress. Node resolves names on a small shared thread pool, so concurrent
   * lookups of one host are merged, and a slow host blocks only one thread.
   */
  private readonly resolving = new Map<string, Promise<LookupAddress[]>>();

  constructor(private readonly settings: Settings) {}

  resolve(host: string): Promise<LookupAddress[]> {
    return lookup(host, { all: true });
  }

  /** Checks a URL that is being saved. A host that does not resolve is checked on connecting. */
  async checkUrl(url: URL): Promise<void> {
    try {
      await Promise.race([
        this.permittedAddresses(withoutBrackets(url.hostname)),
        sleep(DNS_TIMEOUT_MS, 0, { ref: false }),
      ]);
    } catch (error) {
      if (error instanceof Refusal) throw new Refusal('schema_error', `url: ${error.message}`);
    }
  }

  /** Checks a host that is an IP address, because Node connects to one without calling `lookup`. */
  checkLiteral(hostname: string): void {
    const address = withoutBrackets(hostname);
    if (isIP(address)) this.keepPermitted(address, [{ address, family: isIP(address) }]);
  }

  /**
   * The DNS lookup for outgoing connections. The socket connects to the very addresses that were
   * checked, so a DNS record that changes in between cannot get past the check.
   */
  readonly lookup: LookupFunction = (host, { all }, done) => {
    this.permittedAddresses(host).then(
      (found) => (all ? done(null, found) : done(null, found[0].address, found[0].family)),
      (error: Error) => done(error, []),
    );
  };

  private async permittedAddresses(host: string): Promise<[LookupAddress, ...LookupAddress[]]> {
    if (isIP(host)) return this.keepPermitted(host, [{ address: host, family: isIP(host) }]);
    const found = this.resolving.get(host) ?? this.resolve(host);
    this.resolving.set(host, found);
    return this.keepPermitted(host, await found.finally(() => this.resolving.delete(host)));
  }

  private keepPermitted(host: string, found: LookupAddress[]): [LookupAddress, ...LookupAddress[]] {
    const allowed = this.settings.deliveryAllowCidrs;
    const [first, ...rest] = found.filter(({ address }) => isPermitted(address, allowed));
    if (first) return [first, ...rest];
    const what = isIP(host) ? host : `${host} (${found.map(({ address }) => address).join(', ')})`;
    throw new Refusal(
      'forbidden',
      `${what} is not a public address; to allow it, add its range to DELIVERY_ALLOW_CIDRS`,
    );
  }
}

function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}
