import { useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { Form, NameField } from "../account/join";
import { chain } from "../chain/chain";
import { post } from "../chain/http";
import type { Match, Page } from "../chain/rows";
import { usePages } from "../ui/load";
import { Choice, Empty, PagedTable, Player, Section } from "../ui/parts";
import { go, link, matchLink } from "../ui/route";
import { Certificate } from "../ui/share";

interface Selection {
  code: string;
  table: string;
  index: string;
  scope: string;
}

/** The tables of get_table_rows, as cleos shows them. */
export function Tables({ query }: { query: URLSearchParams }) {
  const games = chain.games.filter((game) => game.matches.length);
  const asked: Selection = {
    code: query.get("code") ?? games[0]?.name ?? "",
    table: query.get("table") ?? "matches",
    index: query.get("index") ?? "1",
    scope: query.get("scope") ?? "",
  };
  const me = useMe();
  const [draft, setDraft] = useState({ ...asked, scope: asked.scope || me });
  const set = (field: keyof Selection) => (value: string) => setDraft({ ...draft, [field]: value });
  if (!games.length) return <Empty>This chain has no game for two players, and so no tables.</Empty>;
  return (
    <>
      <section class="card stack">
        <div class="filters">
          <Choice
            label="Game"
            value={draft.code}
            onChange={set("code")}
            options={games.map(({ name, title }) => [name, title || name])}
          />
          <Choice
            label="Table"
            value={draft.table}
            onChange={set("table")}
            options={[
              ["matches", "matches"],
              ["games", "games"],
            ]}
          />
          <Choice
            label="Index"
            value={draft.index}
            onChange={set("index")}
            options={[
              ["1", "by host"],
              ["2", "by challenger"],
            ]}
          />
        </div>
        <Form inline onSubmit={() => go(link(["chain", "tables"], { ...draft }))}>
          <NameField label={draft.index === "1" ? "Host" : "Challenger"} value={draft.scope} onInput={set("scope")} />
          <button type="submit" class="primary">
            Show rows
          </button>
        </Form>
      </section>
      {asked.scope && <Rows {...asked} />}
    </>
  );
}

function Rows({ code, table, index, scope }: Selection) {
  const rows = usePages((lower_bound) =>
    post<Page<Match>>(["chain", "get_table_rows"], {
      code,
      table,
      scope,
      lower_bound,
      index_position: index,
      json: true,
      limit: 25,
    }),
  );
  const cells = (row: Match) => [
    <a href={matchLink({ ...row, game: code })}>{row.id || "plain"}</a>,
    <Player name={row.host} />,
    <Player name={row.challenger} />,
    row.turn,
    row.winner,
    row.id && row.ended ? <Certificate id={row.id} /> : "",
  ];
  return (
    <Section title={`${table} of ${scope}`}>
      <PagedTable
        pages={rows}
        headings={["ID", "Host", "Challenger", "?Turn", "Winner", "?>Proof"]}
        cells={cells}
        empty="This table has no rows in that scope."
      />
    </Section>
  );
}
