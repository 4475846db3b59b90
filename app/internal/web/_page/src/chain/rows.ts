// The JSON of the node's routes. The types are generated from openapi.yaml, and only named here.
import type { MatchPage, ScoreRanking } from "../gen/rows";

export type * from "../gen/rows";
// Browsers have an Event and a Node of their own.
export type { Event as ChainEvent, Node as NodeStatus } from "../gen/rows";

/** A part of a list of any rows. */
export type Page<T> = Omit<MatchPage, "rows"> & { rows: T[] };

/** A page of either kind of leaderboard. */
export type Ranking<T> = Omit<ScoreRanking, "rows" | "own"> & { rows: T[]; own?: T };
