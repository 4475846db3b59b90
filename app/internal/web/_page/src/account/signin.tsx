// The link that `arcade dev` and `arcade key link` print: #/sign-in/NAME/SEED.
import { useLayoutEffect } from "preact/hooks";
import { Cell, useCell } from "../ui/cell";
import { useTask } from "../ui/load";
import { Missing, Problem, Waiting } from "../ui/parts";
import { amend, link, route } from "../ui/route";
import { adopt } from "./keyfile";
import { identity } from "./keyring";

const offered = new Cell<{ name: string; seed: string } | undefined>(undefined);

/** The seed leaves the address bar and the tab's history before the page has asked its node anything. */
function takeSeed() {
  const [section, name, seed] = route.value.path;
  if (section !== "sign-in" || !name || !seed) return;
  offered.set({ name, seed });
  amend(link([section, name]));
}
route.follow(takeSeed);
takeSeed();

export function SignIn({ name }: { name: string }) {
  const key = useCell(offered);
  // The view with the seed in its address is about to be replaced.
  if (route.value.path[2]) return null;
  if (key?.name !== name || !/^[0-9a-f]{64}$/.test(key.seed))
    return (
      <Missing title="This link cannot sign you in">It is cut short, or was reloaded. Open it again from the terminal.</Missing>
    );
  return <Offer key={key.seed} name={name} seed={key.seed} />;
}

function Offer({ name, seed }: { name: string; seed: string }) {
  const held = identity.value;
  const task = useTask();
  // A play key would add nothing to a key that signs for the name already.
  const needless = held?.accepted && held.name === name && (held.role === "active" || held.seed === seed);
  // Anybody can send such a link, so it does not change who is playing without asking.
  const asks = held && held.name !== name;
  const signIn = () =>
    task.run(async () => {
      if (!needless) await adopt(name, seed);
      amend(link([]));
    });
  useLayoutEffect(() => {
    if (!asks) signIn();
  }, []);
  return (
    <section class="card narrow stack">
      <h1>Play as {name}</h1>
      {asks && (
        <>
          <p>
            This browser has a key of <b>{held.name}</b>. It stays here, and you can switch back under your name at the top. To
            play as both at once, open the link in a private window.
          </p>
          <button type="button" class="primary wraps" disabled={task.busy} onClick={signIn}>
            Switch to {name}
          </button>
        </>
      )}
      {!asks && !task.error && <Waiting />}
      <Problem error={task.error} />
      {task.error && (
        <p class="hint">
          <code>arcade key link {name}</code> prints a new link, where the account's key is kept.
        </p>
      )}
    </section>
  );
}
