import type { ReactNode } from 'react';
import { Router, useParams } from 'wouter';
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

// Wouter partly decodes an address, after which the ids `a/b` and `a%2Fb` look the same. Encoding
// it once more leaves all decoding to `useSegments` and `URLSearchParams`.
const useAddress = (): [string, typeof navigate] => [encodeURI(usePathname()), navigate];
const useQueryString = (): string => encodeURI(useSearch());

export function ExactRouter({ children }: { children: ReactNode }): ReactNode {
  return (
    <Router hook={useAddress} searchHook={useQueryString}>
      {children}
    </Router>
  );
}

export function useSegments(): { source: string; id: string } {
  const { source = '', id = '' } = useParams();
  return { source: decodeURIComponent(source).toLowerCase(), id: decodeURIComponent(id) };
}
