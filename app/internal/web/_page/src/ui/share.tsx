import { useMemo, useRef, useState } from "preact/hooks";
import { encode } from "uqr";
import { address } from "../chain/http";
import { absolute, link } from "./route";

export function Copyable({ label, text }: { label: string; text: string }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState("");
  function copy() {
    field.current?.select();
    // A page on plain HTTP has no navigator.clipboard.
    if (document.execCommand("copy")) setCopied(text);
  }
  return (
    <div class="copyable">
      <input ref={field} readOnly value={text} aria-label={label} onFocus={(event) => event.currentTarget.select()} />
      <button type="button" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

export function QRCode({ text }: { text: string }) {
  const { size, data } = useMemo(() => encode(text, { border: 3 }), [text]);
  const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The link as a QR code">
      <path d={path} />
    </svg>
  );
}

/** A link for another device. */
export function SharedLink({ label, url }: { label: string; url: string }) {
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return (
    <>
      <Copyable label={label} text={url} />
      <QRCode text={url} />
      {local && (
        <p class="hint">
          This address works on this computer only. For other devices, start the node with{" "}
          <code class="whole">--listen 0.0.0.0</code> and open the address that it prints.
        </p>
      )}
    </>
  );
}

/** Shares a replay, opened at the move or tick `at` if that is given. */
export function ReplayLink({ path, at }: { path: [string, number]; at?: number }) {
  return <Copyable label="Link to this replay" text={absolute(link(path, { at }))} />;
}

export function Certificate({ id }: { id: number }) {
  return (
    <a
      class="button"
      href={address(["certificates", id]).href}
      download={`arcade-${id}.certificate.json`}
      title="A proof of this result, for arcade verify"
    >
      Certificate
    </a>
  );
}

export function saveText(name: string, type: string, text: string): void {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([text], { type }));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

export const saveFile = (name: string, contents: unknown) =>
  saveText(name, "application/json", `${JSON.stringify(contents, null, 2)}\n`);
