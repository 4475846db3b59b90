import { useState } from "preact/hooks";
import { useArmed } from "./steady";

/** A button that asks once more, for what cannot be taken back. A double tap counts as one press. */
export function Confirm(props: { text: string; disabled?: boolean; primary?: boolean; onConfirm: () => void }) {
  const { text, disabled, primary, onConfirm } = props;
  const [asked, setAsked] = useState(false);
  const armed = useArmed(asked) || !asked;
  function press() {
    if (!armed) return;
    if (asked) onConfirm();
    setAsked(!asked);
  }
  return (
    <button
      type="button"
      class={primary ? "primary" : asked ? "danger" : undefined}
      disabled={disabled}
      aria-disabled={!armed}
      onClick={press}
      onBlur={() => setAsked(false)}
    >
      {asked ? `${text}: sure?` : text}
    </button>
  );
}
