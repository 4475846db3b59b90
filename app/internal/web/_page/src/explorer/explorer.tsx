import { useState } from "preact/hooks";
import { Form } from "../account/join";
import { get } from "../chain/http";
import type { Account, Info, Page, Proposal, Validator } from "../chain/rows";
import { useLoad, usePages } from "../ui/load";
import { Facts, Loaded, Missing, PagedTable, Player, Section, Tabs } from "../ui/parts";
import { go, link, type Route } from "../ui/route";
import { number } from "../ui/words";
import { BlockPage, Blocks, Fields, TxPage } from "./blocks";
import { Tables } from "./tables";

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

function Search() {
  const [typed, setTyped] = useState("");
  function search() {
    const text = typed.trim();
    if (/^(0x)?[0-9a-f]{64}$/i.test(text)) go(link(["chain", "tx", text]));
    else go(link(/^\d[\d,]*$/.test(text) ? ["chain", "blocks", text.replaceAll(",", "")] : ["player", text]));
  }
  return (
    <Form inline onSubmit={search}>
      <input
        type="search"
        required
        aria-label="Height, transaction hash or name"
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
              ["Sign-up", data.sign_up],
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

function Validators() {
  const validators = usePages(() => get<Page<Validator>>(["validators"]));
  const proposals = usePages((before) => get<Page<Proposal>>(["proposals"], { before }));
  const proposalCells = ({ id, proposer, change, yes, no, verdict }: Proposal) => [
    id,
    <Player name={proposer} />,
    <Fields data={change} />,
    `${yes.length}–${no.length}`,
    verdict,
  ];
  return (
    <>
      <Section title="Validators">
        <PagedTable
          pages={validators}
          empty="This chain lists no validator."
          headings={["Account", "Consensus key", ">Power"]}
          cells={({ account, public_key, power }) => [<Player name={account} />, <code>{public_key}</code>, power]}
        />
      </Section>
      <Section title="Proposals">
        <PagedTable
          pages={proposals}
          headings={["ID", "?By", "Change", ">Votes", "Verdict"]}
          cells={proposalCells}
          empty="No change has been proposed."
        />
      </Section>
    </>
  );
}
