import { Store, useStore } from '../parts/store.js';

export interface Session {
  token: string;
  admin: boolean;
}

const STORAGE_KEY = 'tangguh.session';

/**
 * The session lasts as long as a tab is open. Tabs share it, so that a link opened in a new tab
 * needs no sign-in.
 */
export const session = new Store(
  JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') as Session | null,
);

const tabs = new BroadcastChannel(STORAGE_KEY);
tabs.onmessage = ({ data }: MessageEvent<Session | null | 'ask'>): void => {
  if (data !== 'ask') keep(data);
  else if (session.get()) tabs.postMessage(session.get());
};
if (!session.get()) tabs.postMessage('ask');

function keep(next: Session | null): void {
  if (next?.token === session.get()?.token) return;
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(next));
  session.set(next);
}

export function setSession(next: Session | null): void {
  keep(next);
  tabs.postMessage(next);
}

export function useAdmin(): boolean {
  return useStore(session)?.admin ?? false;
}
