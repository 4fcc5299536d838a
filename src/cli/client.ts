import { fetch, type RequestInit, type Response } from 'undici';
import { type ClientSettings, readClientSettings } from '../config/settings.js';
import { readEnvironment } from '../config/variables.js';
import { messageOf } from '../values/refusal.js';

/** A command's way to the running server, which alone may open an embedded database. */
export class Client {
  private constructor(readonly settings: ClientSettings) {}

  static async fromEnvironment(): Promise<Client> {
    return new Client(await readClientSettings(readEnvironment()));
  }

  /** Sends no token, and gives any answer. */
  async fetch(path: string, init: RequestInit): Promise<Response> {
    const { url } = this.settings;
    try {
      return await fetch(url.replace(/\/+$/, '') + path, init);
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new Error(
        `no Tangguh answers at ${new URL(url).origin} (${cause}). Start it, or set TANGGUH_URL`,
        { cause: error },
      );
    }
  }

  /** Calls the API with the token. An error answer is thrown. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const { token } = this.settings;
    if (!token) throw new Error("ADMIN_TOKEN is not set; use the server's");
    const response = await this.fetch(path, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const answer = (await response.json().catch(() => ({}))) as { details?: string };
    if (response.ok) return answer as Answer;
    throw new Error(`${answer.details ?? response.statusText} (HTTP ${response.status})`);
  }
}
