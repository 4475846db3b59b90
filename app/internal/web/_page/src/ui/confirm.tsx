import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useArmed } from "./steady";

/** Longer than any system's setting for a double click. */
const longestDoubleClick = 1000;

const isRepeat = (click: MouseEvent) => click.detail > 1;

/** What takes a button's place must not get the rest of a double click on it. */
function swallowRepeats() {
  function swallow(click: MouseEvent) {
    if (!isRepeat(click)) return;
    click.preventDefault();
    click.stopPropagation();
  }
  addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(longestDoubleClick) });
}

/**
 * A button that asks once more, for what cannot be taken back. A double click, a double tap and a held key
 * count as one press. It is as wide as the longer of its two texts, so that asking moves nothing.
 */
export function Confirm(props: { text: string; disabled?: boolean; primary?: boolean; onConfirm: () => void }) {
  const { text, disabled, primary, onConfirm } = props;
  const button = useRef<HTMLButtonElement>(null);
  // Each question is a new value, so that it has to stand for a moment however soon it follows the last.
  const [question, setQuestion] = useState<symbol>();
  const armed = useArmed(question) || !question;
  const withdraw = () => setQuestion(undefined);
  // Safari gives a button no focus, and so no blur either.
  useLayoutEffect(() => {
    const elsewhere = ({ target }: Event) => button.current?.contains(target as Node) || withdraw();
    addEventListener("pointerdown", elsewhere);
    return () => removeEventListener("pointerdown", elsewhere);
  }, []);
  function press(click: MouseEvent) {
    if (!question || !armed || isRepeat(click)) return setQuestion(Symbol());
    withdraw();
    swallowRepeats();
    onConfirm();
  }
  return (
    <button
      ref={button}
      type="button"
      class={`confirm ${primary ? "primary" : question ? "danger" : ""}`}
      disabled={disabled}
      aria-label={question ? `${text}: sure?` : undefined}
      aria-disabled={!armed}
      onClick={press}
      onKeyDown={(key) => key.repeat && key.key === "Enter" && key.preventDefault()}
      onBlur={withdraw}
    >
      <span class={question ? "spare" : undefined}>{text}</span>
      <span class={question ? undefined : "spare"}>Sure?</span>
    </button>
  );
}
