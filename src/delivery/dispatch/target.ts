import { unescape } from 'node:querystring';
import type { Access } from '../endpoints/vault.js';

/** An endpoint, ready to be sent to. */
export class Target {
  readonly origin: string;
  readonly hostname: string;
  readonly path: string;
  readonly authorization?: string;
  /** What must not be stored if an answer repeats it. */
  readonly confidential: string[];

  constructor(private readonly access: Access) {
    const { origin, hostname, pathname, search, username, password } = new URL(access.url);
    this.origin = origin;
    this.hostname = hostname;
    this.path = pathname + search;
    this.confidential = [access, ...access.retiring].map(({ secret }) => secret.slice(6));
    if (!username && !password) return;
    const token = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
    this.authorization = `Basic ${token}`;
    this.confidential.push(token, unescape(password || username));
  }

  secretsAt(now: number): string[] {
    const secrets = [this.access.secret];
    for (const { secret, until } of this.access.retiring) if (until > now) secrets.push(secret);
    return secrets;
  }
}
