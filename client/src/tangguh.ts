import { call } from './call.js';
import { Connection } from './connection.js';
import { type Calls, ROUTES } from './generated/calls.js';
import type { CallOptions, ClientOptions, HttpAnswer } from './options.js';

class Client {
  readonly #connection: Connection;

  constructor(options: ClientOptions) {
    const connection = (this.#connection = new Connection(options));
    for (const [group, routes] of Object.entries(ROUTES)) {
      const methods = Object.entries(routes).map(([name, route]) => [
        name,
        (...given: unknown[]): unknown => call(connection, route, given),
      ]);
      Object.assign(this, { [group]: Object.fromEntries(methods) });
    }
  }

  /** Gets an encoded path, such as `/v1/orders?limit=5`, and leaves the answer's body unread. */
  get(path: string, options?: CallOptions): Promise<HttpAnswer> {
    return this.#connection.send({ ...options, method: 'GET', path }, async (answer) => answer);
  }
}

export type Tangguh = Calls & Pick<Client, 'get'>;

/** A client of one Tangguh, with a method for each operation of its API. */
export const Tangguh = Client as unknown as new (options: ClientOptions) => Tangguh;
