import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import { Refusal } from '../../platform/values/refusal.js';
import { isPermitted } from './address-rules.js';

/** How long a call that sets a URL waits for its name to resolve. */
const DNS_TIMEOUT_MS = 2000;

/** Keeps endpoints from pointing at the network that Tangguh runs in. */
@Injectable()
export class AddressGuard {
  /** Names resolve on a few threads that all share, so one slow name is given only one of them. */
  private readonly resolving = new Map<string, Promise<LookupAddress[]>>();

  constructor(private readonly settings: Settings) {}

  resolve(host: string): Promise<LookupAddress[]> {
    return lookup(host, { all: true });
  }

  /** For a URL that is being set. A name that does not resolve yet is left for the connection to check. */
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

  /** For a connection to an IP address, which is made without a call to `lookup`. */
  checkLiteral(hostname: string): void {
    const address = withoutBrackets(hostname);
    if (isIP(address)) this.keepPermitted(address, [{ address, family: isIP(address) }]);
  }

  /** For a connection to a name. The addresses that are checked are the ones that are connected to. */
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
