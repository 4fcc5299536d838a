import { envelope } from './envelope/index.js';
import type { Provider } from './provider.js';
import { signedBody } from './signed-body/index.js';
import { stripe } from './stripe/index.js';
import { timestamped } from './timestamped/index.js';

/** The built-in providers, by a source's `TYPE`. */
export const PROVIDERS: ReadonlyMap<string, Provider> = new Map([
  ['envelope', envelope],
  ['timestamped', timestamped],
  ['signed-body', signedBody],
  ['stripe', stripe],
]);
