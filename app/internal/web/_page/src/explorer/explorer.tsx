import { useState } from "preact/hooks";
import { Form } from "../account/join";
import { askComet, get } from "../chain/http";
import type { Account, Info, Page } from "../chain/rows";
import { useLoad, usePages, useTask } from "../ui/load";
import { Facts, Loaded, Missing, PagedTable, Player, Section, Tabs } from "../ui/parts";
import { go, link, type Route } from "../ui/route";
import { number, signUpText } from "../ui/words";
import { BlockPage, Blocks, TxPage } from "./blocks";
import { Tables } from "./tables";
import { Validators } from "./validators";

const tabs = { blocks: "Blocks", tables: "Tables", accounts: "Accounts", validators: "Validators" };

export function Explorer({ path: [, tab = "blocks", item], query }: Route) {
  function contents() {
    if (tab === "blocks")
      return item ? (
        <BlockPage height={item} />
      ) : (
        <>
          <Summary />
          <Blocks before={query.get("before") ?? ""} />
        </>
      );
    if (tab === "tx" && item) return <TxPage hash={item} />;
    if (tab === "tables") return <Tables query={query} />;
    if (tab === "accounts") return <Accounts />;
    return tab === "validators" ? <Validators /> : <Missing />;
  }
  return (
    <div class="medium stack">
      <header class="heading">
        <h1>Explorer</h1>
        <Search />
      </header>
      <Tabs
        label="Explorer"
        tabs={Object.entries(tabs).map(([name, text]) => ({
          text,
          href: link(["chain", name]),
          current: name === (tab === "tx" ? "blocks" : tab),
        }))}
      />
      <div class="stack" key={String(query)}>
        {contents()}
      </div>
    </div>
  );
}

/** A hash that is no block's goes to the view of a transaction, which says so if it is unknown. */
async function placeOfHash(hash: string): Promise<string[]> {
  type Found = { block: { header: { height: string } } | null };
  const found = await askComet<Found>("block_by_hash", { hash: `0x${hash}` }).catch(() => undefined);
  return found?.block ? ["chain", "blocks", found.block.header.height] : ["chain", "tx", hash];
}

function Search() {
  const task = useTask();
  const [typed, setTyped] = useState("");
  function search() {
    const text = typed.trim();
    const hash = /^(?:0x)?([0-9a-f]{64})$/i.exec(text)?.[1];
    if (hash) task.run(async () => go(link(await placeOfHash(hash))));
    else go(link(/^\d[\d,]*$/.test(text) ? ["chain", "blocks", text.replaceAll(",", "")] : ["player", text]));
  }
  return (
    <Form inline onSubmit={search}>
      <input
        type="search"
        required
        aria-label="Height, hash or name"
        placeholder="Height, hash or name"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">Find</button>
    </Form>
  );
}

function Summary() {
  const info = useLoad(() => get<Info>(["info"]), "", {});
  return (
    <Section title="This chain">
      <Loaded from={info}>
        {(data) => (
          <Facts
            facts={[
              ["Name", data.chain_id],
              ["Height", number(data.height)],
              ["State root", <code>{data.app_hash}</code>],
              ["Protocol", data.protocol],
              ["Sign-up", signUpText[data.sign_up]],
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Accounts() {
  const accounts = usePages((from) => get<Page<Account>>(["accounts"], { from, limit: 50 }));
  const cells = ({ name, bot, creator, contract }: Account) => [
    <Player name={name} bot={bot} />,
    creator ? <Player name={creator} /> : "–",
    contract || "–",
  ];
  return (
    <Section title="Accounts">
      <PagedTable
        pages={accounts}
        headings={["Name", "Invited by", "Contract"]}
        cells={cells}
        empty="Nobody has an account yet."
      />
    </Section>
  );
}
