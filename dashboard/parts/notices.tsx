import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.js';
import { Callout } from './layout.js';
import { Store, useStore } from './store.js';

export interface Notice {
  tone: Tone;
  text: string;
}

const NOTICE_DURATION_MS = 8000;
const latest = new Store<Notice | null>(null);

/** Shows the result of an action. Bad news stays on screen until it is dismissed. */
export function announce(notice: Notice): void {
  latest.set(notice);
  if (notice.tone === 'bad' || notice.tone === 'warning') return;
  setTimeout(() => latest.get() === notice && latest.set(null), NOTICE_DURATION_MS);
}

export function Notices(): ReactNode {
  const notice = useStore(latest);
  const dismiss = (
    <button className="icon" aria-label="Dismiss" onClick={() => latest.set(null)}>
      <X />
    </button>
  );
  return (
    <div className="notices" role="status">
      {notice && <Callout tone={notice.tone} title={notice.text} actions={dismiss} />}
    </div>
  );
}
