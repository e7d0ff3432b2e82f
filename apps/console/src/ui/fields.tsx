import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Field({
  label,
  hint,
  children,
}: Labelled & { children: (ids: { id: string; 'aria-describedby'?: string }) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, hint, ...props }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <input autoComplete="off" {...ids} {...props} />}
    </Field>
  );
}

export function TextArea({ label, hint, ...props }: Labelled & ComponentProps<'textarea'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <textarea rows={4} spellCheck={false} {...ids} {...props} />}
    </Field>
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

export function Select({
  label,
  hint,
  options,
  ...props
}: Labelled & ComponentProps<'select'> & { options: Options }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <select {...ids} {...props}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, hint, ...props }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...props} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
