import { expiryText, lastActive } from "../account/devices";
import { get } from "../chain/http";
import type { Account, AccountKey, Page } from "../chain/rows";
import { useLoad, usePages } from "../ui/load";
import { Facts, Loaded, PagedTable, Player, Section, Table } from "../ui/parts";
import { link } from "../ui/route";

export function Accounts() {
  const accounts = usePages((from) => get<Page<Account>>(["accounts"], { from, limit: 50 }));
  const cells = ({ name, bot, creator, contract }: Account) => [
    <Player name={name} bot={bot} />,
    creator ? <Player name={creator} /> : "–",
    contract || "–",
    <a href={link(["chain", "accounts", name])}>Keys</a>,
  ];
  return (
    <Section title="Accounts">
      <PagedTable
        pages={accounts}
        headings={["Name", "Invited by", "?Contract", ">Keys"]}
        cells={cells}
        empty="Nobody has an account yet."
      />
    </Section>
  );
}

export function AccountRow({ name }: { name: string }) {
  const account = useLoad(() => get<Account>(["accounts", name]));
  const cells = (key: AccountKey) => [
    key.role,
    <>
      <code>{key.public_key}</code>
      <p class="hint">{[lastActive(key) && `last active ${lastActive(key)}`, expiryText(key)].filter(Boolean).join(" · ")}</p>
    </>,
  ];
  return (
    <Loaded from={account}>
      {({ bot, creator, contract, suspended, keys = [] }) => (
        <>
          <Section title="Account">
            <Facts
              facts={[
                ["Player", <Player name={name} bot={bot} />],
                ["Invited by", creator && <Player name={creator} />],
                ["Contract", contract],
                ["Suspended", suspended && "by a vote of the validators"],
              ]}
            />
          </Section>
          <Section title="Keys">
            <Table headings={["Role", "Public key"]} rows={keys.map(cells)} />
          </Section>
        </>
      )}
    </Loaded>
  );
}
