import type { UseMutationResult } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { Failure } from './states.js';

interface FormProps {
  submit: string;
  danger?: boolean;
  action: Pick<UseMutationResult<unknown, Error, FormData>, 'mutate' | 'isPending' | 'error'>;
  onCancel?(): void;
  children: ReactNode;
}

export function Form({ submit, danger, action, onCancel, children }: FormProps): ReactNode {
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.isPending) action.mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      {action.error && <Failure error={action.error} />}
      <div className="row">
        {onCancel && !action.isPending && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button className={danger ? 'danger' : 'primary'} aria-busy={action.isPending}>
          {submit}
        </button>
      </div>
    </form>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  children: ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/**
 * The dialog is open for as long as it is rendered. The browser keeps the focus in it, and closes
 * it on Escape.
 */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
      <button className="icon" aria-label="Close" onClick={onClose}>
        <X />
      </button>
    </dialog>
  );
}
