import { useLayoutEffect, useState } from "preact/hooks";
import { findAccount, namePattern } from "../account/identity";
import { Form } from "../account/join";
import { get } from "../chain/http";
import type { Found } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Empty, Loaded, Section, Table } from "../ui/parts";
import { amend, go, link } from "../ui/route";
import { number } from "../ui/words";

export function SearchField() {
  const [typed, setTyped] = useState("");
  const label = "Height, name, hash, key";
  return (
    <Form inline onSubmit={() => go(link(["chain", "search"], { for: typed.trim() }))}>
      <input
        type="search"
        required
        aria-label={label}
        placeholder={label}
        autocapitalize="none"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">Find</button>
    </Form>
  );
}

interface Place {
  kind: string;
  text: string;
  href: string;
}

const block = (height: number): Place => ({ kind: "Block", text: number(height), href: link(["chain", "blocks", height]) });
const tx = (hash: string): Place => ({ kind: "Transaction", text: hash, href: link(["chain", "tx", hash]) });
const account = (name: string): Place => ({ kind: "Account", text: name, href: link(["chain", "accounts", name]) });

/** Eight digits may be a height or the start of a hash, and a name may be hexadecimal too. */
async function search(typed: string): Promise<{ places: Place[]; partial?: boolean }> {
  const text = typed.toLowerCase();
  // The explorer itself ends a short hash with an ellipsis.
  const digits = /^(?:0x)?([0-9a-f]{8,64})(?:…|\.\.\.)?$/.exec(text)?.[1];
  const { blocks = [], txs = [], accounts = [], partial } = digits ? await get<Found>(["search", digits]) : {};
  const places = [...blocks.map(block), ...txs.map(tx), ...accounts.map(account)];
  // The views of a block and of an account say best why there is none.
  if (/^\d[\d,]{0,14}$/.test(text) && !places.length) places.push(block(Number(text.replaceAll(",", ""))));
  if (namePattern.test(text) && (!digits || (await findAccount(text)))) places.push(account(text));
  return { places, partial };
}

/** A single result is shown at once. */
export function Results({ typed }: { typed: string }) {
  const found = useLoad(() => search(typed));
  const [only, another] = found.data?.places ?? [];
  useLayoutEffect(() => {
    if (only && !another) amend(only.href);
  }, [found.data]);
  const cells = ({ kind, text, href }: Place) => [
    kind,
    <a href={href}>
      <code>{text}</code>
    </a>,
  ];
  return (
    <Section title="Search">
      <Loaded from={found}>
        {({ places, partial }) => (
          <>
            {places.length ? (
              <Table headings={["Kind", "Found"]} rows={places.map(cells)} />
            ) : (
              <Empty>Nothing on this node matches that. Of a hash or a key, give at least the first eight digits.</Empty>
            )}
            {partial && <p class="hint">This chain has more keys than the node searches.</p>}
          </>
        )}
      </Loaded>
    </Section>
  );
}
