import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { get } from "../chain/http";
import type { Change, Page, Proposal, Validator } from "../chain/rows";
import { useLoad, usePages } from "../ui/load";
import { PagedTable, Player, Section } from "../ui/parts";
import { number, signUpText, when } from "../ui/words";

const readValidators = () => get<Page<Validator>>(["validators"]);

/** How CometBFT names a validator in a block. */
const addressOf = ({ public_key }: Validator) => bytesToHex(sha256(hexToBytes(public_key)).slice(0, 20));

/** One who is no longer a validator is known only by the address. */
export function Proposer({ address }: { address: string }) {
  const { data, error } = useLoad(readValidators);
  const found = data?.rows.find((validator) => addressOf(validator) === address.toLowerCase());
  if (found) return <Player name={found.account} />;
  return data || error ? <code>{address}</code> : null;
}

function describe(change: Change) {
  const { add_validator: added, enable_game: game } = change;
  if (added)
    return (
      <>
        Add the validator {added.account} with power {number(added.power)} and key <code>{added.public_key}</code>
      </>
    );
  if (change.remove_validator) return `Remove the validator ${change.remove_validator}`;
  if (game) return `Enable version ${game.rules} of ${game.name}`;
  if (change.set_limits) {
    const limits = Object.entries(change.set_limits).map(([name, value]) => `${name.replaceAll("_", " ")} to ${number(value)}`);
    return `Set the limit on ${limits.join(", and on ")}`;
  }
  if (change.set_sign_up) return `Set sign-up to ${signUpText[change.set_sign_up]}`;
  if (change.suspend) return `Suspend the account ${change.suspend}`;
  if (change.reinstate) return `Reinstate the account ${change.reinstate}`;
  if (change.raise_protocol) return `Raise the protocol to version ${change.raise_protocol}`;
  return "Make a change that this page does not know";
}

function Awaited({ proposal: { yes, no, awaited, expires }, validators }: { proposal: Proposal; validators: Validator[] }) {
  const silent = validators.map(({ account }) => account).filter((name) => !yes.includes(name) && !no.includes(name));
  return (
    <>
      {silent.length > 0 && <p class="hint">Yet to vote: {silent.join(", ")}</p>}
      {awaited.length > 0 && <p class="hint">Yet to be ready: {awaited.join(", ")}</p>}
      {expires && <p class="hint">Expires {when(expires)}</p>}
    </>
  );
}

export function Validators() {
  const validators = usePages(readValidators);
  const proposals = usePages((before) => get<Page<Proposal>>(["proposals"], { before }));
  const proposalCells = (proposal: Proposal) => [
    proposal.id,
    <Player name={proposal.proposer} />,
    <>
      {describe(proposal.change)}
      {proposal.verdict === "pending" && <Awaited proposal={proposal} validators={validators.data ?? []} />}
    </>,
    `${proposal.yes.length}–${proposal.no.length}`,
    proposal.verdict,
  ];
  return (
    <>
      <Section title="Validators">
        <PagedTable
          pages={validators}
          empty="This chain lists no validator."
          headings={["Account", "Consensus key", ">Power"]}
          cells={({ account, public_key, power }) => [<Player name={account} />, <code>{public_key}</code>, power]}
        />
      </Section>
      <Section title="Proposals">
        <PagedTable
          pages={proposals}
          headings={["ID", "?By", "Change", ">Votes", "Verdict"]}
          cells={proposalCells}
          empty="No change has been proposed."
        />
      </Section>
    </>
  );
}
