import {
  Activity,
  BookOpen,
  Cable,
  CreditCard,
  FileText,
  Inbox,
  LogOut,
  type LucideIcon,
  Package,
  Repeat,
  Send,
  ShieldX,
  Webhook,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useTotals } from '../api/queries.js';
import { TIME_ZONE } from '../format/time.js';
import { label } from '../format/words.js';
import { setSession, useAdmin } from '../session/session.js';
import { ThemeButton } from './theme.js';

export function Navigation(): ReactNode {
  const admin = useAdmin();
  const { data: totals } = useTotals();
  const waiting = totals && totals.events.quarantined + totals.events.failed;
  return (
    <nav id="menu" aria-label="Sections">
      {admin && <Item section="" icon={Activity} />}
      <p>Resources</p>
      <Item section="orders" icon={Package} />
      <Item section="payments" icon={CreditCard} />
      <Item section="invoices" icon={FileText} />
      <Item section="subscriptions" icon={Repeat} />
      {admin && (
        <>
          <p>Inbound</p>
          <Item section="events" icon={Inbox} count={waiting} />
          <Item section="sources" icon={Cable} />
          <Item section="rejections" icon={ShieldX} />
          <p>Outbound</p>
          <Item section="deliveries" icon={Send} count={totals?.deliveries.dead} />
          <Item section="endpoints" icon={Webhook} />
        </>
      )}
      <footer>
        <a href="/docs">
          <BookOpen />
          API reference
        </a>
        <ThemeButton />
        <button onClick={() => setSession(null)}>
          <LogOut />
          Sign out
        </button>
        <small>
          {admin ? 'Admin' : 'Read only'} · Times in {TIME_ZONE}
        </small>
      </footer>
    </nav>
  );
}

function Item(props: { section: string; icon: LucideIcon; count?: number }): ReactNode {
  const { section, icon: Icon, count = 0 } = props;
  const [path] = useLocation();
  return (
    <Link href={`/${section}`} aria-current={path.split('/')[1] === section ? 'page' : undefined}>
      <Icon />
      {label(section || 'overview')}
      {count > 0 && (
        <span className="count">
          {count.toLocaleString(undefined, { notation: 'compact' })}
          <span className="unseen"> need attention</span>
        </span>
      )}
    </Link>
  );
}
