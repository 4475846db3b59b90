import type { ComponentChildren } from "preact";
import { isPassing } from "../chain/http";
import type { Loading, Pages } from "./load";
import { link } from "./route";
import { sentence } from "./words";

export function Problem({ error }: { error?: Error }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {sentence(error.message)}
    </p>
  );
}

export const Waiting = ({ children = "Loading…" }: { children?: ComponentChildren }) => (
  <p class="waiting" role="status">
    {children}
  </p>
);

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

export function Loaded<T>({ from, children }: { from: Loading<T>; children: (data: T) => ComponentChildren }) {
  if (from.data !== undefined) return <>{children(from.data)}</>;
  if (!from.error) return <Waiting />;
  return isPassing(from.error) ? <Waiting>{sentence(from.error.message)} Trying again…</Waiting> : <Problem error={from.error} />;
}

export function Missing({
  title = "Not found",
  children = "Nothing is at this address.",
}: {
  title?: string;
  children?: ComponentChildren;
}) {
  return (
    <section class="card narrow stack">
      <h1>{title}</h1>
      <p>{children}</p>
      <a class="button" href={link([])}>
        Back to the lobby
      </a>
    </section>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** A name of up to this length is never broken across lines in a table. */
const shortName = 10;

export function Player({ name, bot }: { name: string; bot?: boolean }) {
  return (
    <>
      <a class={name.length > shortName ? "name long" : "name"} href={link(["player", name])}>
        {name}
      </a>
      {bot && <span class="badge">bot</span>}
    </>
  );
}

export function Tabs({ label, tabs }: { label: string; tabs: { text: string; href: string; current: boolean }[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.href} href={tab.href} aria-current={tab.current ? "page" : undefined}>
          {tab.text}
        </a>
      ))}
    </nav>
  );
}

/** A heading that starts with ">" is that of a column of numbers, and one with "?" is left out on a phone. */
export function Table({ headings, rows, marked }: { headings: string[]; rows: ComponentChildren[][]; marked?: number }) {
  const kind = (column: number) =>
    `${headings[column]?.includes(">") ? "figure" : ""} ${headings[column]?.includes("?") ? "extra" : ""}`;
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={heading} class={kind(column)}>
                {heading.replace(/^[>?]+/, "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row} class={row === marked ? "marked" : undefined}>
              {cells.map((cell, column) => (
                <td key={column} class={kind(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function More({ pages }: { pages: Pages<unknown> }) {
  if (!pages.more) return null;
  return (
    <button type="button" class="more" onClick={pages.more}>
      Show more
    </button>
  );
}

export function PagedTable<T>(props: {
  pages: Pages<T>;
  headings: string[];
  cells: (row: T) => ComponentChildren[];
  empty: string;
}) {
  const { pages, headings, cells, empty } = props;
  return (
    <>
      <Loaded from={pages}>
        {(rows) => (rows.length ? <Table headings={headings} rows={rows.map(cells)} /> : <Empty>{empty}</Empty>)}
      </Loaded>
      <More pages={pages} />
    </>
  );
}

/** A fact with no value is left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Choice(props: { label: string; options: [string, string][]; value: string; onChange: (value: string) => void }) {
  return (
    <fieldset class="choice">
      <legend>{props.label}</legend>
      {props.options.map(([value, text]) => (
        <label key={value}>
          <input
            type="radio"
            name={props.label}
            value={value}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          <span>{text}</span>
        </label>
      ))}
    </fieldset>
  );
}
