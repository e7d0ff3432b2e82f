import { Dialog } from '@base-ui/react/dialog';
import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { isValidElement, type ReactNode, useState } from 'react';
import { queries } from '../api/client';
import { Filled } from './fields';
import { Loads, Problem } from './states';

interface PanelProps {
  title: string;
  /** Shown from the side, for reading rather than filling in. */
  isWide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Panel({ title, isWide, onClose, children }: PanelProps): ReactNode {
  return (
    <Dialog.Root open onOpenChange={onClose} disablePointerDismissal={!isWide}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className={isWide ? 'panel wide' : 'panel'}>
          <Dialog.Title>{title}</Dialog.Title>
          <Loads>{children}</Loads>
          <Dialog.Close className="icon close" aria-label="Close">
            <X />
          </Dialog.Close>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface Opener {
  label: string;
  /** Default: the label. */
  title?: string;
  kind?: 'primary' | 'danger';
}

export function PanelButton({ label, title = label, children }: Opener & { children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>{label}</button>
      {isOpen && (
        <Panel title={title} isWide onClose={() => setOpen(false)}>
          {children}
        </Panel>
      )}
    </>
  );
}

interface ActionProps extends Opener {
  /** Default: the label. */
  confirm?: string;
  /** If it gives an element, that is shown in place of the form. */
  run: (filled: Filled) => Promise<unknown>;
  children: ReactNode;
}

/** A button for any change: it asks in a dialog, shows a refusal in place, and then refreshes what is on screen. */
export function Action({
  label,
  title = label,
  confirm = label,
  kind,
  run,
  children,
}: ActionProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const change = useMutation({
    mutationFn: run,
    async onSuccess(outcome) {
      if (isValidElement(outcome)) return;
      await queries.invalidateQueries();
      setOpen(false);
    },
  });
  const close = (): void => {
    setOpen(false);
    // Only now, since a refresh could take away this button and the secret that it shows.
    if (change.isSuccess) void queries.invalidateQueries();
  };
  const open = (): void => {
    change.reset();
    setOpen(true);
  };
  return (
    <>
      <button className={kind} onClick={open}>
        {label}
      </button>
      {isOpen && (
        <Panel title={title} onClose={close}>
          {isValidElement(change.data) ? (
            <div className="stack">
              {change.data}
              <div className="row end">
                <button className="primary" autoFocus onClick={close}>
                  Done
                </button>
              </div>
            </div>
          ) : (
            <form
              className="stack"
              onSubmit={(event) => {
                event.preventDefault();
                change.mutate(new Filled(new FormData(event.currentTarget)));
              }}
            >
              {children}
              <Problem error={change.error} />
              <div className="row end">
                <button type="button" onClick={close}>
                  Back
                </button>
                <button
                  className={kind === 'danger' ? 'primary danger' : 'primary'}
                  disabled={change.isPending}
                >
                  {confirm}
                </button>
              </div>
            </form>
          )}
        </Panel>
      )}
    </>
  );
}
