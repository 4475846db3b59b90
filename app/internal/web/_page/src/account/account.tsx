import { useCell } from "../ui/cell";
import { Confirm } from "../ui/confirm";
import { Section } from "../ui/parts";
import { link } from "../ui/route";
import { OtherKeys } from "./aside";
import { Backup } from "./backup";
import { Devices } from "./devices";
import { Join } from "./join";
import { forget, type Identity, identity } from "./keyring";

export function AccountPage() {
  const held = useCell(identity);
  return (
    <div class="narrow stack">
      {held?.accepted ? (
        <SignedIn key={held.name + held.seed} held={held} />
      ) : (
        <section class="card stack">
          <h1>Join the game</h1>
          <Join />
        </section>
      )}
      <OtherKeys />
    </div>
  );
}

function SignedIn({ held }: { held: Identity }) {
  return (
    <>
      <header class="heading">
        <h1>{held.name}</h1>
        <a class="button" href={link(["player", held.name])}>
          Your results
        </a>
      </header>
      <Backup held={held} />
      <Devices held={held} />
      <Section title="Sign out">
        <div class="stack">
          <p>
            This deletes the key from this browser.
            {held.role === "active" && !held.backedUp && <b> You have no checked backup, so the account may be lost for good.</b>}
          </p>
          <Confirm text="Sign out" onConfirm={() => forget(held)} />
        </div>
      </Section>
    </>
  );
}
