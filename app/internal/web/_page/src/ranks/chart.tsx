const [width, height] = [600, 100];

/** A rating before the first of some matches and after each. */
export function RatingChart({ ratings }: { ratings: number[] }) {
  const [low, high] = [Math.floor(Math.min(...ratings) / 50) * 50, Math.floor(Math.max(...ratings) / 50 + 1) * 50];
  const points = ratings
    .map((rating, i) => `${(i * width) / (ratings.length - 1)},${((high - rating) * height) / (high - low)}`)
    .join(" ");
  const summary = `From ${Math.round(ratings[0] ?? 0)} to ${Math.round(ratings.at(-1) ?? 0)} over ${ratings.length === 2 ? "the last rated match" : `the last ${ratings.length - 1} rated matches`}`;
  return (
    <figure class="chart">
      <div class="axis" aria-hidden="true">
        <span>{high}</span>
        <span>{(high + low) / 2}</span>
        <span>{low}</span>
      </div>
      <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden="true">
        <path d={`M0 0H${width}M0 ${height / 2}H${width}M0 ${height}H${width}`} />
        <polygon points={`0,${height} ${points} ${width},${height}`} />
        <polyline points={points} />
      </svg>
      <figcaption class="hint">{summary}</figcaption>
    </figure>
  );
}
