import { get } from "../chain/http";
import type { Info, Run } from "../chain/rows";
import { useLoad } from "../ui/load";
import { ReplayLink } from "../ui/share";
import { count } from "../ui/words";

/** Shares a run, and says so if the chain will not keep it for good. */
export function RunLink({ run, at }: { run: Run; at?: number }) {
  const spare = !run.was_best && !run.paced;
  const limit = useLoad(async () => (spare ? (await get<Info>(["info"])).limits.spare_runs : 0)).data;
  return (
    <>
      <ReplayLink path={["run", run.id]} at={at} />
      {!!limit && (
        <p class="hint">
          This link will not last: beside a player's bests, the chain keeps only the last {count(limit, "run")}. A certificate
          that you download now stays valid.
        </p>
      )}
    </>
  );
}
