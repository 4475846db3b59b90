import { useState } from "preact/hooks";
import { useMe } from "../account/identity";
import { Form, NameField } from "../account/join";
import { readPosition } from "../board/history";
import { Picture, surface } from "../board/picture";
import { chain, findGame } from "../chain/chain";
import { post } from "../chain/http";
import type { Match, Page, View } from "../chain/rows";
import { useLoad, usePages } from "../ui/load";
import { Choice, Empty, Facts, PagedTable, Player, Section } from "../ui/parts";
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
  const plain = table === "games";
  const empty = useLoad(async () => {
    const rules = findGame(code);
    return plain && rules ? readPosition({ game: code, mode: rules.matches[0]?.name ?? "", rules: rules.rules }, []) : undefined;
  });
  const cells = (row: Match) => [
    <Facts
      facts={[
        ["id", <a href={matchLink({ ...row, game: code })}>{row.id || "plain"}</a>],
        ["host", <Player name={row.host} />],
        ["challenger", <Player name={row.challenger} />],
        ["turn", row.turn],
        ["winner", row.winner],
      ]}
    />,
    plain ? <BoardCells cells={row.board} empty={empty.data?.view} /> : row.id && row.ended ? <Certificate id={row.id} /> : "",
  ];
  return (
    <Section title={`${table} of ${scope}`}>
      <PagedTable
        pages={rows}
        headings={["Row", plain ? ">Board" : ">Proof"]}
        cells={cells}
        empty="This table has no rows in that scope."
      />
    </Section>
  );
}

/** A row holds only the cells. They are drawn on the game's empty board, or listed if they are of another size. */
function BoardCells({ cells, empty }: { cells: number[]; empty?: View }) {
  const listed = cells.join(" ");
  if (empty?.grid.cells.length !== cells.length) return <code>{listed}</code>;
  return (
    <div class={`thumbnail ${surface(empty)}`} role="img" aria-label={`Board: ${listed}`} title={listed}>
      <Picture thumbnail view={{ ...empty, grid: { ...empty.grid, cells } }} />
    </div>
  );
}
