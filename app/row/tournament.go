package row

import (
	"cmp"
	"strings"
	"time"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Tournament is a competition that the chain runs: its terms, and how it stands.
type Tournament struct {
	ID        uint64 `json:"id"`
	Name      string `json:"name"`
	Organiser string `json:"organiser"`
	Game      string `json:"game"`
	Mode      string `json:"mode"`
	Rules     uint32 `json:"rules"`
	Format    string `json:"format" enum:"roundrobin,gauntlet,swiss,score"`
	Status    string `json:"status" enum:"open,running,paused,finished,cancelled"`
	// CancelledFor says why a cancelled tournament was: the organiser's decision, too few entrants, or being left open or paused for too long.
	CancelledFor string `json:"cancelled_for,omitempty" enum:"organiser,entrants,expiry"`
	// Final is set once nothing can change. A cancelled tournament first plays out what is running.
	Final bool `json:"final"`

	// Players are those who may join. If there are none, anyone may.
	Players []string `json:"players"`
	Only    string   `json:"only,omitempty" enum:"people,bots"`
	// Entrants counts the places that are taken, out of Capacity.
	Entrants int `json:"entrants"`
	Capacity int `json:"capacity"`
	// EntryOpen is set while players may still join.
	EntryOpen bool `json:"entry_open"`
	// Pairings is set in a format for two players, and Contest in the format score.
	Pairings *PairingTerms `json:"pairings,omitempty"`
	Contest  *ScoreTerms   `json:"contest,omitempty"`

	// StartsAt is not set if the organiser starts the tournament.
	StartsAt  time.Time `json:"starts_at,omitzero"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	StartedAt time.Time `json:"started_at,omitzero"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	// NextRoundAt is set during the break between two rounds of a Swiss.
	NextRoundAt time.Time `json:"next_round_at,omitzero"`
	// Round is the highest that has begun, out of the Rounds that the present entrants give.
	Round  int `json:"round"`
	Rounds int `json:"rounds"`
	// Running counts the matches or attempts in play.
	Running int `json:"running"`
	// Results counts the results that the standings rest on.
	Results int `json:"results"`
	// Decided counts the matches that have been scored, played or not, out of the Planned that the present entrants give.
	Decided int `json:"decided"`
	Planned int `json:"planned"`

	// Winners rank best in a finished tournament, of those who were not removed and have a result.
	Winners []string `json:"winners"`
	// Standings has a row for each entrant, best first. Lists leave it empty.
	Standings []Place `json:"standings"`
	// Crosstable is set in a format for two players, but not in lists.
	Crosstable *Crosstable `json:"crosstable,omitempty"`
	// Interventions are all that the organiser did, oldest first. Lists leave it empty.
	Interventions []Intervention `json:"interventions"`
}

// PairingTerms are those of a tournament for two players.
type PairingTerms struct {
	// Terms are each match's, but for its opening.
	Terms *Terms `json:"terms"`
	// Rounds is a Swiss's rounds, or how many times everyone meets in the other formats.
	Rounds int `json:"rounds"`
	// Games is the matches of one pairing.
	Games int `json:"games"`
	// Openings is the book, each with spaces between its moves. Lists leave it empty.
	Openings []string `json:"openings"`
	// Concurrency is the most matches at once, or 0 for no limit.
	Concurrency int `json:"concurrency"`
	// FirstMoveMS is the time for each player's first move, which is not taken from their clock.
	FirstMoveMS int64 `json:"first_move_ms"`
	// Claims is set if a fallen flag loses only once the opponent claims it.
	Claims bool `json:"claims"`
}

// ScoreTerms are those of a contest for one player.
type ScoreTerms struct {
	// EndsAt is the last moment at which an attempt may start.
	EndsAt   time.Time `json:"ends_at"`
	Attempts int       `json:"attempts"`
	// Count is how many of an entrant's best attempts are added up.
	Count int `json:"count"`
	// LengthMS is the longest run, or in a game of turns the time that it may take.
	LengthMS int64 `json:"length_ms"`
	// PausesMS is what the pauses of one attempt may take together.
	PausesMS int64 `json:"pauses_ms"`
	// FreshChance is false for a game that cannot take fresh chance for each leg. Its attempts
	// are paced in time alone, and each one's whole seed is known from its start.
	FreshChance bool `json:"fresh_chance"`
}

// Place is an entrant's row in the standings. The numbers that the format does not use are 0.
type Place struct {
	// Rank is shared by those who are equal on every tie-break.
	Rank   int    `json:"rank"`
	Player string `json:"player"`
	// Seed is drawn at the start, from 1.
	Seed int `json:"seed"`
	// Withdrawn says why an entrant is out: they left, forfeited twice, were removed by the organiser, or are no longer what the terms admit.
	Withdrawn string `json:"withdrawn,omitempty" enum:"left,absent,removed,ineligible"`
	// Playing is the ID of their running match or attempt.
	Playing uint64 `json:"playing,omitempty"`
	// Opponent is whom they have yet to finish with in this round of a Swiss.
	Opponent string `json:"opponent,omitempty"`

	Points          float64 `json:"points"`
	Buchholz        float64 `json:"buchholz"`
	SonnebornBerger float64 `json:"sonneborn_berger"`
	// Wins includes forfeits by opponents, and leaves out byes.
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
	Byes   int `json:"byes"`

	Score uint64 `json:"score"`
	// Attempts counts those that were begun.
	Attempts int `json:"attempts"`
	// Runs are the IDs of the runs that count, best first.
	Runs []uint64 `json:"runs"`
}

// Crosstable is how each entrant did against each other. Rows and columns are in the order of the standings.
type Crosstable struct {
	// Points is what the row's player scored against the column's.
	Points [][]float64 `json:"points"`
	// Matches is how many they have had, forfeits included.
	Matches [][]int `json:"matches"`
}

// Intervention is a use of one of the organiser's powers.
type Intervention struct {
	Action string `json:"action" enum:"start,pause,resume,cancel,remove"`
	// Player and Reason are set on a removal.
	Player string    `json:"player,omitempty"`
	Reason string    `json:"reason,omitempty"`
	At     time.Time `json:"at,omitzero"`
	// Results counts those that there were by then.
	Results int `json:"results"`
	// Automatic is set on a pause that an unclaimed flag brought about, and not the organiser.
	Automatic bool `json:"automatic,omitempty"`
}

// TournamentResult is one thing that a tournament's standings rest on.
type TournamentResult struct {
	// Number counts a tournament's results from 1.
	Number int `json:"number"`
	// Kind is "forfeit" for a loss on time without a move, and "unplayed" for matches of a player who had withdrawn.
	// An "aborted" or "unclaimed" match scores nothing, and is played again.
	Kind  string `json:"kind" enum:"played,forfeit,aborted,unclaimed,unplayed,bye,attempt"`
	Round int    `json:"round"`
	// Host moved first. A bye and an attempt have no challenger.
	Host       string `json:"host"`
	Challenger string `json:"challenger"`
	// Winner is "none", "draw" or a player.
	Winner string `json:"winner"`
	// Matches is how many matches the result scores.
	Matches int `json:"matches"`
	// ID is that of the match or the run, if there is one.
	ID uint64 `json:"id,omitempty"`
	// Score is an attempt's.
	Score uint64 `json:"score"`
}

// TournamentOf returns a stored tournament that has its progress and its standings,
// as a final record does.
func TournamentOf(t *pb.Tournament) Tournament {
	tournament := TournamentSummaryOf(t)
	bySeed := map[uint32]string{}
	for _, e := range t.Standings {
		bySeed[e.Seed] = e.Player
	}
	for _, e := range t.Standings {
		place := placeOf(e)
		if e.Pairing != nil {
			place.Opponent = bySeed[e.Pairing.OpponentSeed]
		}
		tournament.Standings = append(tournament.Standings, place)
	}
	for _, i := range t.Interventions {
		tournament.Interventions = append(tournament.Interventions, Intervention{enumWord(i.Power.String()), i.Player, i.Reason, timeOf(i.At), int(i.Results), i.Automatic})
	}
	if terms := t.Terms.GetPairings(); terms != nil {
		tournament.Pairings.Openings, tournament.Crosstable = append([]string{}, terms.Openings...), crosstableOf(t.Standings)
	}
	return tournament
}

// TournamentSummaryOf is TournamentOf without the parts that lists leave out.
func TournamentSummaryOf(t *pb.Tournament) Tournament {
	terms, progress := t.GetTerms(), t.GetProgress()
	tournament := Tournament{
		ID: t.Id, Name: terms.GetName(), Organiser: t.Organiser, Game: terms.GetGame(), Mode: terms.GetMode(), Rules: t.Rules,
		Format: enumWord(terms.GetFormat().String()), Status: enumWord(progress.GetStatus().String()),
		CancelledFor: enumWord(progress.GetCancellation().String()), Final: t.Ended(),
		Players: append([]string{}, terms.GetPlayers()...), Entrants: int(progress.GetPlaces()), Capacity: rulebook.Capacity(terms), EntryOpen: rulebook.EntryOpen(terms, progress),
		StartsAt: timeOf(terms.GetStarts()), CreatedAt: timeOf(progress.GetCreatedAt()), StartedAt: timeOf(progress.GetStartedAt()),
		EndedAt: timeOf(progress.GetEndedAt()), NextRoundAt: timeOf(progress.GetNextRoundAt()),
		Round: int(progress.GetRound()), Running: int(progress.GetRunning()), Results: int(progress.GetCounted()), Decided: int(progress.GetDecided()),
		Winners: []string{}, Standings: []Place{}, Interventions: []Intervention{},
	}
	if terms.GetOnly() != pb.Eligible_EVERYONE {
		tournament.Only = enumWord(terms.Only.String())
	}
	if p := terms.GetPairings(); p != nil {
		tournament.Pairings = &PairingTerms{termsOf(p.Match), int(p.Rounds), int(p.Games), []string{}, int(p.Concurrency), p.FirstMove / 1000, p.Claims}
		tournament.Rounds, tournament.Planned = rulebook.RoundsFor(terms, tournament.Entrants), max(rulebook.MatchesFor(terms, tournament.Entrants), tournament.Decided)
	}
	if s := terms.GetScore(); s != nil {
		tournament.Contest = &ScoreTerms{timeOf(s.Ends), int(s.Attempts), int(s.Count), s.Length / 1000, s.Pauses / 1000, s.FreshChance}
	}
	if progress.GetStatus() == pb.TournamentStatus_FINISHED {
		tournament.Planned, tournament.Winners = tournament.Decided, winnersOf(t.Standings)
	}
	return tournament
}

// winnersOf passes over whoever was removed. They keep their rank, and a cheat's may well be the first.
func winnersOf(standings []*pb.Entrant) []string {
	winners, best := []string{}, uint32(0)
	for _, e := range standings {
		if e.Withdrawal == pb.Withdrawal_WITHDRAWAL_REMOVED {
			continue
		}
		if best = cmp.Or(best, e.Rank); e.Rank == best && (e.Halves > 0 || len(e.Best) > 0) {
			winners = append(winners, e.Player)
		}
	}
	return winners
}

func placeOf(e *pb.Entrant) Place {
	place := Place{
		Rank: int(e.Rank), Player: e.Player, Seed: int(e.Seed), Withdrawn: enumWord(e.Withdrawal.String()), Playing: e.Playing,
		Points: float64(e.Halves) / 2, Buchholz: float64(e.Buchholz) / 2, SonnebornBerger: float64(e.SonnebornBerger) / 4,
		Wins: int(e.Wins), Draws: int(e.Draws), Losses: int(e.Losses), Byes: int(e.Byes),
		Score: e.Score, Attempts: int(e.Attempts), Runs: []uint64{},
	}
	for _, attempt := range e.Best {
		place.Runs = append(place.Runs, attempt.Id)
	}
	return place
}

func crosstableOf(standings []*pb.Entrant) *Crosstable {
	table := &Crosstable{make([][]float64, len(standings)), make([][]int, len(standings))}
	for i, e := range standings {
		table.Points[i], table.Matches[i] = make([]float64, len(standings)), make([]int, len(standings))
		for j, opponent := range standings {
			matches, halves := rulebook.Against(e, opponent.Seed)
			table.Points[i][j], table.Matches[i][j] = float64(halves)/2, int(matches)
		}
	}
	return table
}

// TournamentResultOf returns a stored result.
func TournamentResultOf(r *pb.Result) TournamentResult {
	return TournamentResult{
		Number: int(r.Number), Kind: enumWord(r.Kind.String()), Round: int(r.Round), Host: r.Host, Challenger: r.Challenger,
		Winner: cmp.Or([...]string{"", r.Host, r.Challenger, "draw"}[r.Outcome%4], "none"), Matches: int(rulebook.MatchesScored(r)), ID: r.Id, Score: r.Score,
	}
}

// enumWord turns the name of an enum's value, such as POWER_START, into "start". An unset value gives "".
func enumWord(name string) string {
	if _, word, prefixed := strings.Cut(name, "_"); prefixed {
		name = word
	}
	if name == "UNSET" {
		return ""
	}
	return strings.ToLower(name)
}
