// The JSON of the node's routes, as far as the page reads it. /v1/openapi.yaml has all of it.

export interface Page<T> {
  rows: T[];
  more: boolean;
  next_key: string;
}

export interface Info {
  chain_id: string;
  height: number;
  app_hash: string;
  protocol: number;
  sign_up: "anyone" | "invited";
  time: string;
}

export interface NodeStatus {
  status: string;
  detail: string;
}

export interface Key {
  names: string[];
  label: string;
  input: number;
}

export interface Mode {
  name: string;
  summary: string;
  tick_ms?: number;
}

export interface Rules {
  name: string;
  title: string;
  help: string;
  rules: number;
  matches: Mode[];
  runs: Mode[];
}

export interface Grid {
  rows: number;
  columns: number;
  cells: number[];
}

export interface Tile {
  name: string;
  shape: "blank" | "square" | "outline" | "disc" | "ring" | "cross";
  color?: string;
}

export interface View {
  grid: Grid;
  tiles: Tile[];
  panels?: { label: string; text?: string; grid?: Grid }[];
  status: string;
  moves?: string[];
  last?: number[];
  line?: number[];
}

export interface Position {
  moves: string[];
  winner: "none" | "first" | "second" | "draw";
  view: View;
}

export interface AccountKey {
  public_key: string;
  role: "active" | "play";
  expires?: string;
  nonce: number;
}

export interface Account {
  name: string;
  creator: string;
  contract: string;
  bot: boolean;
  keys?: AccountKey[];
}

export interface Terms {
  opening: string[];
  clock: string;
  total_ms: number;
  increment_ms: number;
  per_move_ms: number;
  rated: boolean;
  takebacks: boolean;
}

export interface Offer {
  kind: "draw" | "takeback" | "restart";
  by: string;
}

export interface Match {
  id: number;
  game: string;
  mode: string;
  rules: number;
  host: string;
  challenger: string;
  turn: string;
  winner: string;
  moves: string[];
  reason: string;
  revision: number;
  ended: boolean;
  terms?: Terms;
  clocks?: { host_ms: number; challenger_ms: number; running: string };
  offers?: Offer[];
  ended_at?: string;
  ratings?: { player: string; before: number; after: number }[];
  view?: View;
}

export interface Challenge {
  id: number;
  from: string;
  to: string;
  game: string;
  mode: string;
  terms: Terms;
  starter: "sender" | "receiver" | "random";
  expires?: string;
}

export interface Inbox {
  matches: Match[];
  sent: Challenge[];
  received: Page<Challenge>;
}

export interface Ticket {
  rules: number;
  seed: string;
}

export interface Run {
  id: number;
  player: string;
  game: string;
  mode: string;
  rules: number;
  seed: string;
  inputs?: string;
  ticks: number;
  score: number;
  bot: boolean;
  ranked: boolean;
  standing: string;
  was_best: boolean;
  submitted_at?: string;
  moves?: string[];
}

export interface Ranking<T> {
  rows: T[];
  total: number;
  own?: T;
}

export interface Score {
  rank: number;
  player: string;
  score: number;
  id: number;
  game: string;
  mode: string;
  bot: boolean;
  attempts: number;
  achieved_at: string;
}

export interface Rating {
  rank: number;
  player: string;
  rating: number;
  provisional: boolean;
  wins: number;
  draws: number;
  losses: number;
  game: string;
  mode: string;
  bot: boolean;
}

export interface Standings {
  ratings: Rating[];
  scores: Score[];
}

export interface ChainEvent {
  type: string;
  by?: string;
  game?: string;
  host?: string;
  challenger?: string;
  id?: number;
  detail?: string;
}

export interface Receipt {
  hash: string;
  height: number;
  code: number;
  error?: string;
  ids?: number[];
  events?: ChainEvent[];
}

export interface Tx extends Receipt {
  account: string;
  public_key: string;
  nonce: number;
  actions: { name: string; data: Record<string, unknown> }[];
}

export interface Block {
  height: number;
  hash: string;
  time: string;
  app_hash: string;
  proposer: string;
  tx_count: number;
  txs?: Tx[];
  events?: ChainEvent[];
}

export interface Validator {
  account: string;
  public_key: string;
  power: number;
}

export interface Change {
  add_validator?: Validator;
  remove_validator?: string;
  enable_game?: { name: string; rules: number };
  set_limits?: Record<string, number>;
  set_sign_up?: string;
  raise_protocol?: number;
}

export interface Proposal {
  id: number;
  proposer: string;
  change: Change;
  yes: string[];
  no: string[];
  awaited: string[];
  verdict: string;
}
