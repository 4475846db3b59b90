import { useLayoutEffect } from "preact/hooks";
import "../../../wasm/wasm_exec.js";
import { findGame } from "../chain/chain";
import { pause, Refusal } from "../chain/http";
import { Code } from "../gen/arcade/v1/code_pb";

/** The hash of the module that this script fits, which bundle.js fills in. */
declare const MODULE_TAG: string;
/** Go's own loader, from wasm_exec.js. */
declare const Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
/** What the module offers once it runs. */
declare const arcadeRules: Record<Question, (message: string, run: number) => string> & { close(run: number): void };

type Question = "open" | "ask" | "position";

/** On a line so slow that the module takes longer than this, the node steps the run meanwhile. */
const patience = 8000;

/** Names a game's rules. Without a version they are those that new play uses. */
export interface RulesOf {
  game: string;
  rules?: number;
}

export const versionOf = ({ game, rules }: RulesOf) => rules ?? findGame(game)?.rules;

/** The games that the node plays by the same rules as the module. */
let games: RulesOf[] | undefined;
let running = false;

const isListed = (of: RulesOf) => !!games?.some(({ game, rules }) => game === of.game && rules === versionOf(of));

/** Reports whether the page can play a game by itself just now. */
export const hasRules = (of: RulesOf) => running && isListed(of);

async function download(name: string): Promise<Response> {
  const response = await fetch(`page/rules/${MODULE_TAG}/${name}`);
  if (!response.ok) throw new Error(`${name} is answered with status ${response.status}`);
  return response;
}

/** Shares one try at a task, and waits for it within our patience. After a failure the next call tries again. */
function shared(task: () => Promise<void>): () => Promise<unknown> {
  let waiting: Promise<unknown> | undefined;
  function forget(error: unknown) {
    console.warn("The page could not load the rules:", error);
    waiting = undefined;
  }
  return () => {
    waiting ??= Promise.race([task().catch(forget), pause(patience)]);
    return waiting;
  };
}

const loadList = shared(async () => {
  games = await (await download("games.json")).json();
});

const loadModule = shared(async () => {
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(download("rules.wasm"), go.importObject);
  void go.run(instance);
  running = true;
});

/** Loads the module if it has the game, and then reports hasRules. A browser may have WebAssembly switched off. */
export async function loadRules(of: RulesOf): Promise<boolean> {
  if (!("WebAssembly" in globalThis)) return false;
  await loadList();
  if (isListed(of)) await loadModule();
  return hasRules(of);
}

/** Loads the module behind a screen that can begin without it. */
export function useLocalRules(of: RulesOf, wanted = true): void {
  useLayoutEffect(() => void (wanted && loadRules(of)), [of.game, wanted]);
}

/** Returns the module's answer, or throws its refusal. */
export function askModule<T>(question: Question, message: unknown, run = 0): T {
  const answer = JSON.parse(arcadeRules[question](JSON.stringify(message), run));
  if (answer.error) throw new Refusal(Code[answer.code as keyof typeof Code], answer.error);
  return answer;
}

export const closeRun = (run: number) => arcadeRules.close(run);
