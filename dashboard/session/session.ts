import { Store, useStore } from '../parts/store.js';

export interface Session {
  token: string;
  admin: boolean;
}

const KEY = 'tangguh.session';

/** Kept for as long as a tab is open. Tabs hand it to each other, so a link opens in a new one. */
export const session = new Store(
  JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as Session | null,
);

const tabs = new BroadcastChannel(KEY);
tabs.onmessage = ({ data }: MessageEvent<Session | null | 'ask'>): void => {
  if (data !== 'ask') keep(data);
  else if (session.get()) tabs.postMessage(session.get());
};
if (!session.get()) tabs.postMessage('ask');

function keep(next: Session | null): void {
  if (next?.token === session.get()?.token) return;
  sessionStorage.setItem(KEY, JSON.stringify(next));
  session.set(next);
}

export function setSession(next: Session | null): void {
  keep(next);
  tabs.postMessage(next);
}

export function useAdmin(): boolean {
  return useStore(session)?.admin ?? false;
}
