import { number } from "./words";

/** Steps through a long list, a page at a time. It shows nothing for a list that fits on one. */
export function Pager({
  page,
  size,
  total,
  onTurn,
}: {
  page: number;
  size: number;
  total: number;
  onTurn: (to: number) => void;
}) {
  if (total <= size) return null;
  const last = Math.ceil(total / size) - 1;
  return (
    <div class="pager">
      <button type="button" aria-label="Previous page" disabled={page === 0} onClick={() => onTurn(page - 1)}>
        ‹
      </button>
      <span class="hint">
        {number(page * size + 1)}–{number(Math.min(total, (page + 1) * size))} of {number(total)}
      </span>
      <button type="button" aria-label="Next page" disabled={page >= last} onClick={() => onTurn(page + 1)}>
        ›
      </button>
    </div>
  );
}

export const pageOf = <T,>(rows: T[], page: number, size: number) => rows.slice(page * size, (page + 1) * size);
