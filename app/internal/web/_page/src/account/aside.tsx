// The keys that this browser has put aside.
import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { useLoad, useTask } from "../ui/load";
import { Loaded, Problem, Section } from "../ui/parts";
import { findAccount, standingOf } from "./identity";
import { aside, forget, hold, type Identity, type Lapse } from "./keyring";

const lapses: Record<Lapse, string> = {
  revoked: "revoked",
  expired: "expired",
  replaced: "replaced",
  taken: "somebody else has the name",
};

function useAside() {
  const keys = useCell(aside);
  const review = async (key: Identity): Promise<Identity> => ({ ...key, ...standingOf(key, await findAccount(key.name)) });
  const waits = keys.some((key) => !key.accepted && !key.lapse);
  return useLoad(
    () => Promise.all(keys.map(review)),
    keys,
    waits ? {} : undefined,
    ({ type }) => type === "create_account" || type === "authorize",
  );
}

export function UsableKeys() {
  const task = useTask();
  const usable = useAside().data?.filter((key) => key.accepted) ?? [];
  if (!usable.length) return null;
  return (
    <>
      <div class="buttons">
        {usable.map((key) => (
          <button key={key.seed} type="button" class="wraps" onClick={() => task.run(async () => hold(key))}>
            Play as {key.name}
          </button>
        ))}
      </div>
      <Problem error={task.error} />
    </>
  );
}

function describe({ role, accepted, lapse, backedUp }: Identity): string {
  if (lapse) return `${role} key, ${lapses[lapse]}`;
  const atStake = role === "active" && !backedUp ? ". It has no backup, so forgetting it loses the name." : "";
  return `${role} key${accepted ? "" : ", not approved yet"}${atStake}`;
}

export function OtherKeys() {
  const task = useTask();
  const keys = useAside();
  if (!aside.value.length) return null;
  return (
    <Section title="Other keys in this browser">
      <Loaded from={keys}>
        {(rows) => (
          <ul class="devices">
            {rows.map((key) => (
              <li key={key.name + key.seed}>
                <div>
                  <b>{key.name}</b>
                  <p class="hint">{describe(key)}</p>
                </div>
                <button type="button" aria-label={`Switch to ${key.name}`} onClick={() => task.run(async () => hold(key))}>
                  Switch
                </button>
                <Confirm text="Forget" onConfirm={() => task.run(async () => forget(key))} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <Problem error={task.error} />
    </Section>
  );
}
