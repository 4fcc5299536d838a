import { Menu } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { Notices } from '../parts/notices.js';
import { Brand } from './brand.js';
import { CrashGuard } from './crash-guard.js';
import { Navigation } from './navigation.js';
import { SearchBox } from './search-box.js';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);

  // A link that loads no document must still start the keyboard and the reader at the new page.
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    setMenuOpen(false);
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="shell">
      <button className="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <aside className={menuOpen ? 'open' : undefined}>
        <div className="row">
          <Brand />
          <button
            className="icon"
            aria-label="Menu"
            aria-controls="menu"
            aria-expanded={menuOpen}
            onClick={() => setMenuOpen(!menuOpen)}
          >
            <Menu />
          </button>
        </div>
        <Navigation />
      </aside>
      <div className="content">
        <SearchBox />
        <main ref={main} tabIndex={-1} className="stack">
          <CrashGuard key={path}>{children}</CrashGuard>
        </main>
      </div>
      <Notices />
    </div>
  );
}
