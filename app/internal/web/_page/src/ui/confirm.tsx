import { useState } from "preact/hooks";

/** A button that asks once more, for what cannot be taken back. */
export function Confirm({ text, disabled, onConfirm }: { text: string; disabled?: boolean; onConfirm: () => void }) {
  const [asked, setAsked] = useState(false);
  function press() {
    if (asked) onConfirm();
    setAsked(!asked);
  }
  return (
    <button type="button" class={asked ? "danger" : undefined} disabled={disabled} onClick={press} onBlur={() => setAsked(false)}>
      {asked ? `${text}: sure?` : text}
    </button>
  );
}
