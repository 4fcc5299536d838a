import type { ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { withQuery } from '../api/paths.js';
import { formatTime } from '../format/time.js';
import { label, spaced } from '../format/words.js';
import { Empty } from './states.js';

/**
 * The input for each filter: a text box, a time, a list of words, or a map from values to labels.
 * `false` hides the filter.
 */
export type Controls = Record<string, Control | false>;
type Control = 'text' | 'time' | readonly string[] | Map<string, string>;
export type Chosen = Record<string, string>;

/** The filters in the page's address, under the names that the API gives them. */
export function useFilter(controls: Controls): Chosen {
  const [query] = useSearchParams();
  return Object.fromEntries([...query].filter(([name, value]) => controls[name] && value));
}

export function Filters({ controls }: { controls: Controls }): ReactNode {
  const [path, navigate] = useLocation();
  const filter = useFilter(controls);
  return (
    <div className="filters" role="group" aria-label="Filters">
      {Object.entries(controls).map(([name, control]) => {
        const value = filter[name] ?? '';
        const set = (next: string): void => {
          if (next !== value) navigate(withQuery(path, { ...filter, [name]: next }));
        };
        return (
          control && (
            <label key={name} className={value ? 'set' : undefined}>
              <span>{label(name.replace(/_id$/, ''))}</span>
              <Input control={control} value={value} set={set} />
            </label>
          )
        );
      })}
      {Object.keys(filter).length > 0 && <Link href={path}>Clear</Link>}
    </div>
  );
}

interface InputProps {
  control: Control;
  value: string;
  set(value: string): void;
}

function Input({ control, value, set }: InputProps): ReactNode {
  if (typeof control !== 'string') {
    const names =
      control instanceof Map ? control : new Map(control.map((word) => [word, spaced(word)]));
    return (
      <select value={value} onChange={(event) => set(event.target.value)}>
        <option value="">all</option>
        {[...new Set([...names.keys(), value])].filter(Boolean).map((option) => (
          <option key={option} value={option}>
            {names.get(option) ?? option}
          </option>
        ))}
      </select>
    );
  }
  const isTime = control === 'time';
  const shown = isTime ? localTime(value) : value;
  const commit = ({ value: typed }: HTMLInputElement): void => {
    if (typed !== shown) set(isTime && typed ? new Date(typed).toISOString() : typed.trim());
  };
  return (
    <input
      type={isTime ? 'datetime-local' : 'text'}
      max={isTime ? '9999-12-31T23:59' : undefined}
      placeholder="…"
      spellCheck={false}
      ref={(input) => {
        if (input && input !== document.activeElement) input.value = shown;
      }}
      onBlur={(event) => commit(event.currentTarget)}
      onKeyDown={(event) => event.key === 'Enter' && commit(event.currentTarget)}
    />
  );
}

function localTime(at: string): string {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Describes which items a bulk action will affect. */
export function Scope({ filter }: { filter: Chosen }): ReactNode {
  const parts = Object.entries(filter).map(
    ([name, value]) =>
      `${spaced(name)} ${/_(after|before)$/.test(name) && localTime(value) ? formatTime(value) : `= ${value}`}`,
  );
  return <p className="scope">{parts.join(', ') || 'No filter is set: this is all of them.'}</p>;
}

/** The empty state of a list: `children` says how to get the first item. */
export function NoneYet(props: { filter: Chosen; what: string; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  if (Object.keys(props.filter).length === 0) {
    return <Empty title={`No ${props.what} yet`}>{props.children}</Empty>;
  }
  return (
    <Empty title={`No ${props.what} match`}>
      Filters match whole values. Change them, or <Link href={path}>show all {props.what}</Link>.
    </Empty>
  );
}
