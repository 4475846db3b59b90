import { get } from "../chain/http";
import type { Block, ChainEvent, Info, Page, Tx } from "../chain/rows";
import { useLoad } from "../ui/load";
import { Empty, Facts, Loaded, Player, Section, Table } from "../ui/parts";
import { link } from "../ui/route";
import { number, sentence, when } from "../ui/words";
import { Proposer } from "./validators";

/** Longer values, such as the inputs of a run, are cut short. */
const maxValueLength = 160;

const blockLink = (height: number) => link(["chain", "blocks", height]);

export function Blocks({ before }: { before: string }) {
  const blocks = useLoad(() => get<Page<Block>>(["blocks"], { before, limit: 20 }), before, before ? undefined : {});
  const cells = ({ height, time, tx_count, hash }: Block) => [
    <a href={blockLink(height)}>{number(height)}</a>,
    when(time),
    <code>{hash.slice(0, 16)}…</code>,
    tx_count,
  ];
  return (
    <Section title={before ? "Earlier blocks" : "Latest blocks"}>
      <Loaded from={blocks}>
        {({ rows, more, next_key }) => (
          <>
            {rows.length ? (
              <Table headings={["Height", "Time", "?Hash", ">Transactions"]} rows={rows.map(cells)} />
            ) : (
              <Empty>This node holds no such block.</Empty>
            )}
            {more && (
              <a class="button more" href={link(["chain", "blocks"], { before: next_key })}>
                Earlier
              </a>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function BlockPage({ height }: { height: string }) {
  const block = useLoad(() => get<Block>(["blocks", height]));
  return (
    <Loaded from={block}>
      {(data) => (
        <>
          <Section title={`Block ${number(data.height)}`}>
            <Facts
              facts={[
                ["Time", new Date(data.time).toLocaleString()],
                ["Hash", <code>{data.hash}</code>],
                ["State before", <code>{data.app_hash}</code>],
                ["Proposer", <Proposer address={data.proposer} />],
              ]}
            />
            <div class="buttons more">
              {data.height > 1 && (
                <a class="button" href={blockLink(data.height - 1)}>
                  Previous
                </a>
              )}
              <Next height={data.height} />
            </div>
          </Section>
          <Events title="Settled in this block" events={data.events} />
          <Section title="Transactions">
            {data.txs?.length ? (
              <Table headings={["Hash", "Signer", "Actions"]} rows={data.txs.map(txCells)} />
            ) : (
              <Empty>This block has none.</Empty>
            )}
          </Section>
        </>
      )}
    </Loaded>
  );
}

/** Leads on as soon as there is a later block. */
function Next({ height }: { height: number }) {
  const latest = useLoad(() => get<Info>(["info"]), "", {});
  if (latest.data && latest.data.height > height)
    return (
      <a class="button" href={blockLink(height + 1)}>
        Next
      </a>
    );
  return (
    <button type="button" disabled>
      {latest.data ? "This is the newest" : "Next"}
    </button>
  );
}

function txCells(tx: Tx) {
  const actions = tx.actions.map(({ name, data }, i) => (
    <div key={i}>
      <b>{name}</b> <Fields data={data} />
    </div>
  ));
  return [
    <a href={link(["chain", "tx", tx.hash])}>
      <code class="whole">{tx.hash.slice(0, 8)}</code>
    </a>,
    signer(tx),
    <>
      {actions}
      {tx.code !== 0 && outcome(tx)}
    </>,
  ];
}

const signer = ({ account }: Tx) => (account ? <Player name={account} /> : "a node");

const outcome = ({ code, error = "" }: Tx) =>
  code ? (
    <span class="loss">
      Refused with code {code}. {sentence(error)}
    </span>
  ) : (
    <span class="gain">Succeeded</span>
  );

export function TxPage({ hash }: { hash: string }) {
  const tx = useLoad(() => get<Tx>(["txs", hash]));
  return (
    <Loaded from={tx}>
      {(data) => (
        <>
          <Section title="Transaction">
            <Facts
              facts={[
                ["Hash", <code>{data.hash}</code>],
                ["Block", <a href={blockLink(data.height)}>{number(data.height)}</a>],
                ["Signer", signer(data)],
                ["Key", <code>{data.public_key || "–"}</code>],
                ["Nonce", data.nonce],
                ["Outcome", outcome(data)],
              ]}
            />
          </Section>
          <Section title="Actions">
            <Table
              headings={["Action", "Fields"]}
              rows={data.actions.map((action) => [<b>{action.name}</b>, <Fields data={action.data} />])}
            />
          </Section>
          <Events title="Events" events={data.events} />
        </>
      )}
    </Loaded>
  );
}

/** Shows the fields that are set. A refused transaction may hold anything, and all of it stays text. */
function Fields({ data }: { data: Record<string, unknown> }) {
  return (
    <span class="fields">
      {Object.entries(data)
        .filter(([, value]) => value)
        .map(([name, value]) => {
          const text = typeof value === "string" ? value : JSON.stringify(value);
          return (
            <span key={name}>
              <span class="hint">{name}</span>{" "}
              <bdi>{text.length > maxValueLength ? `${text.slice(0, maxValueLength)}…` : text}</bdi>
            </span>
          );
        })}
    </span>
  );
}

function recordLink({ type, id, game, host, challenger, tournament }: ChainEvent) {
  if (tournament && tournament === id) return <a href={link(["tournament", id])}>Tournament {id}</a>;
  if (id && host) return <a href={link(["match", id])}>Match {id}</a>;
  if (game && host && challenger) return <a href={link(["game", game, host, challenger])}>Game</a>;
  return id && ["submit", "import", "judge", "attempt", "stop"].includes(type) ? <a href={link(["run", id])}>Run {id}</a> : "";
}

function Events({ title, events }: { title: string; events?: ChainEvent[] }) {
  if (!events?.length) return null;
  const cells = (event: ChainEvent) => [<b>{event.type}</b>, <Fields data={{ ...event, type: "" }} />, recordLink(event)];
  return (
    <Section title={title}>
      <Table headings={["Event", "Fields", ">Record"]} rows={events.map(cells)} />
    </Section>
  );
}
