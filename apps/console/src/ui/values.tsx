import type { ReactNode } from 'react';

const exact = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumFractionDigits: 9,
});
const rounded = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumFractionDigits: 4,
  roundingMode: 'trunc',
});
const moment = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export function dollars(amount: number): string {
  return (Math.abs(amount) < 1 ? exact : rounded).format(amount);
}

/** Digits past the cent are quieter, so that the cents can be found at a glance. */
export function Money({ amount }: { amount: number }): ReactNode {
  const [, cents, rest] = /^(.*\.\d\d)(\d*)$/.exec(dollars(amount)) ?? [];
  return (
    <span className="money" title={exact.format(amount)}>
      {cents}
      {Math.abs(amount) < 0.01 ? rest : <span>{rest}</span>}
    </span>
  );
}

export function When({ at, dayOnly }: { at: string | null | undefined; dayOnly?: boolean }): ReactNode {
  return at ? (
    <time dateTime={at} title={at}>
      {(dayOnly ? day : moment).format(new Date(at))}
    </time>
  ) : (
    <Nothing />
  );
}

export function Nothing(): ReactNode {
  return <span className="quiet">—</span>;
}

export function count(amount: number): string {
  return amount.toLocaleString('en-US');
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function inWords(name: string): string {
  return name.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());
}

const tones: Record<string, string[]> = {
  good: ['completed', 'active', 'healthy', 'ok', 'paid', 'delivered', 'available'],
  bad: ['failed', 'failing', 'revoked'],
  busy: ['running', 'pending'],
};

export function Status({ of }: { of: string }): ReactNode {
  const tone = Object.keys(tones).find((each) => tones[each]?.includes(of));
  return <span className={`tag ${tone ?? ''}`}>{of === 'ok' ? 'OK' : inWords(of)}</span>;
}

export function Named({ name, note }: { name: ReactNode; note?: ReactNode }): ReactNode {
  return (
    <span className="named">
      <strong>{name}</strong>
      {note && <small>{note}</small>}
    </span>
  );
}
