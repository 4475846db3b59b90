import { get } from "../chain/http";
import type { Info } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Facts, Loaded, Missing, Section, Tabs } from "../ui/parts";
import { link, type Route } from "../ui/route";
import { number, signUpText } from "../ui/words";
import { AccountRow, Accounts } from "./accounts";
import { BlockPage, Blocks, TxPage } from "./blocks";
import { Results, SearchField } from "./search";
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
    if (tab === "accounts") return item ? <AccountRow name={item} /> : <Accounts />;
    if (tab === "search") return <Results typed={query.get("for") ?? ""} />;
    return tab === "validators" ? <Validators /> : <Missing />;
  }
  return (
    <div class="medium stack">
      <header class="heading">
        <h1>Explorer</h1>
        <SearchField />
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
