import { unescape } from 'node:querystring';
import type { EndpointSecrets } from '../endpoints/endpoint-cipher.js';

/** An endpoint's decrypted URL and secrets, parsed once for all its requests. */
export class Target {
  readonly origin: string;
  readonly hostname: string;
  readonly path: string;
  readonly authorization?: string;
  /** The secrets to redact from a response before it is stored. */
  readonly redactions: string[];

  constructor(private readonly secrets: EndpointSecrets) {
    const { origin, hostname, pathname, search, username, password } = new URL(secrets.url);
    this.origin = origin;
    this.hostname = hostname;
    this.path = pathname + search;
    this.redactions = [secrets, ...secrets.retiring].map(({ secret }) => secret.slice(6));
    if (!username && !password) return;
    const token = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
    this.authorization = `Basic ${token}`;
    this.redactions.push(token, unescape(password || username));
  }

  secretsAt(now: number): string[] {
    const active = [this.secrets.secret];
    for (const { secret, until } of this.secrets.retiring) if (until > now) active.push(secret);
    return active;
  }
}
