import { useState } from "preact/hooks";

/** Holds a form's values. `bind` gives a field the value of one, and the way to change it. */
export function useFields<T extends Record<string, string>>(initial: T) {
  const [values, setValues] = useState(initial);
  const bind = (name: keyof T) => ({
    value: values[name] as string,
    onChange: (value: string) => setValues((before) => ({ ...before, [name]: value })),
  });
  return [values, bind] as const;
}

export interface Bound {
  value: string;
  onChange: (value: string) => void;
}

type Props = Bound & { label: string; hint?: string; required?: boolean };

export function TextField({ label, hint, onChange, ...input }: Props & { maxLength?: number }) {
  return (
    <label class="labelled">
      {label}
      <input {...input} placeholder={hint} autocomplete="off" onInput={(event) => onChange(event.currentTarget.value)} />
    </label>
  );
}

/** The browser refuses to submit a form with a number out of range, and says why. */
export function NumberField(props: Props & { min?: number; max?: number; fractions?: boolean }) {
  const { label, hint, onChange, fractions, min = 1, max = 1_000_000, ...input } = props;
  return (
    <label class="labelled">
      {label}
      <input
        {...input}
        type="number"
        inputMode={fractions ? "decimal" : "numeric"}
        min={min}
        max={max}
        step={fractions ? "any" : 1}
        placeholder={hint}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function TimeField({ label, value, onChange }: Props) {
  return (
    <label class="labelled">
      {label}
      <input type="datetime-local" required value={value} onInput={(event) => onChange(event.currentTarget.value)} />
    </label>
  );
}

/** Options of a Choice that are their own labels. */
export const named = (names: string[]) => names.map((name): [string, string] => [name, name]);

/** Opens the fold that an invalid field is in, where the browser could not show what is wrong with it. */
export const unfold = ({ target }: Event) => (target as Element).closest("details")?.setAttribute("open", "");
