package tournament

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	tournamentPrefix chain.Key = "tournament/"
	progressPrefix   chain.Key = "progress/"
	entrantPrefix    chain.Key = "entrant/"
	resultPrefix     chain.Key = "result/"
)

// The indexes, with the parts that follow each prefix.
const (
	byOrganiser     chain.Key = "~wo/" // organiser, ID
	liveByOrganiser chain.Key = "~wl/" // organiser, ID
	// byPlayer leads to an entrant's row, and at the end to the final record.
	byPlayer     chain.Key = "~wp/" // player, ID
	liveByPlayer chain.Key = "~we/" // player, ID
	dueTimes     chain.Key = "~wd/" // due, ID
)

const maxBytesInMemory = 8 << 10

var tournaments = chain.Table[pb.Tournament, *pb.Tournament]{
	Prefix: tournamentPrefix,
	Key:    func(t *pb.Tournament) chain.Key { return tournamentPrefix.Number(t.Id) },
	Indexes: func(t *pb.Tournament) []chain.Key {
		keys := []chain.Key{byOrganiser.Name(t.Organiser).Number(t.Id)}
		for _, e := range t.Standings {
			keys = append(keys, byPlayer.Name(e.Player).Number(t.Id))
		}
		return keys
	},
	// Anyone can create one with a large book, so those are kept out of memory too.
	Archived: func(t *pb.Tournament) bool { return t.Ended() || t.Size() > maxBytesInMemory },
	Paths:    []chain.Path{{Pattern: "tournament/ID", Key: func(p chain.PathParts) chain.Key { return tournamentPrefix.Number(p.ID) }}},
}

var progresses = chain.Table[pb.Progress, *pb.Progress]{
	Prefix: progressPrefix,
	Key:    func(p *pb.Progress) chain.Key { return progressPrefix.Number(p.Id) },
	Indexes: func(p *pb.Progress) []chain.Key {
		keys := []chain.Key{liveByOrganiser.Name(p.Organiser).Number(p.Id)}
		if p.Due != 0 {
			keys = append(keys, dueTimes.Number(uint64(p.Due)).Number(p.Id))
		}
		return keys
	},
}

var entrants = chain.Table[pb.Entrant, *pb.Entrant]{
	Prefix: entrantPrefix,
	Key:    func(e *pb.Entrant) chain.Key { return entrantPrefix.Number(e.Tournament).Name(e.Player) },
	Indexes: func(e *pb.Entrant) []chain.Key {
		keys := []chain.Key{byPlayer.Name(e.Player).Number(e.Tournament)}
		if present(e) {
			keys = append(keys, liveByPlayer.Name(e.Player).Number(e.Tournament))
		}
		return keys
	},
}

var results = chain.Table[pb.Result, *pb.Result]{
	Prefix:   resultPrefix,
	Key:      func(r *pb.Result) chain.Key { return resultPrefix.Number(r.Tournament).Number(uint64(r.Number)) },
	Archived: func(*pb.Result) bool { return true },
}

func present(e *pb.Entrant) bool { return e.Withdrawal == pb.Withdrawal_WITHDRAWAL_UNSET }

func progressOf(s chain.State, id uint64) *pb.Progress {
	return progresses.Get(s, progressPrefix.Number(id))
}

func entrantOf(s chain.State, id uint64, player string) *pb.Entrant {
	return entrants.Get(s, entrantPrefix.Number(id).Name(player))
}

func entrantsOf(s chain.State, id uint64) []*pb.Entrant {
	return entrants.All(s, chain.Under(entrantPrefix.Number(id)))
}

// findLive returns the two rows of a tournament that has not ended.
func findLive(s chain.State, id uint64) (*pb.Tournament, *pb.Progress, error) {
	if progress := progressOf(s, id); progress != nil {
		return tournaments.Get(s, tournamentPrefix.Number(id)), progress, nil
	}
	if err := Read(s).CheckTournament(id); err != nil {
		return nil, nil, err
	}
	return nil, nil, pb.Code_WRONG_STAGE.Errorf("tournament %d is over", id)
}

// Reader answers questions about tournaments.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// CheckTournament refuses an ID that is no tournament's.
func (r Reader) CheckTournament(id uint64) error {
	// Counting spares reading a final record from the disk.
	if r.state.Count(chain.Under(tournamentPrefix.Number(id))) == 0 {
		return pb.Code_NO_TOURNAMENT.Errorf("there is no tournament %d", id)
	}
	return nil
}

// Tournament returns a tournament with its progress and its standings as they are now, or nil.
func (r Reader) Tournament(id uint64) *pb.Tournament {
	t := r.withProgress(id)
	if t != nil && !t.Ended() {
		t.Standings = rank(t.Terms, entrantsOf(r.state, id))
	}
	return t
}

func (r Reader) withProgress(id uint64) *pb.Tournament {
	t := tournaments.Get(r.state, tournamentPrefix.Number(id))
	if t != nil && !t.Ended() {
		t.Progress = progressOf(r.state, id)
	}
	return t
}

// Filter selects tournaments by at most one of its names.
type Filter struct {
	Player, Organiser string
	// Live leaves out those that have ended, and those that the player is out of.
	Live bool
}

func (f Filter) index() chain.Key {
	switch {
	case f.Player != "" && f.Live:
		return liveByPlayer.Name(f.Player)
	case f.Player != "":
		return byPlayer.Name(f.Player)
	case f.Organiser != "" && f.Live:
		return liveByOrganiser.Name(f.Organiser)
	case f.Organiser != "":
		return byOrganiser.Name(f.Organiser)
	case f.Live:
		return progressPrefix
	}
	return tournamentPrefix
}

// Tournaments returns tournaments with their progress, newest first, starting under the
// ID before if set. Only those that have ended have their standings.
func (r Reader) Tournaments(f Filter, before uint64, limit int) (found []*pb.Tournament) {
	for _, key := range r.state.Keys(chain.Newest(f.index(), before), limit) {
		found = append(found, r.withProgress(key.LastNumber()))
	}
	return found
}

// Results returns a tournament's results in their order, starting at a number.
func (r Reader) Results(id, from uint64, limit int) []*pb.Result {
	all := resultPrefix.Number(id)
	return results.List(r.state, chain.Range{From: all.Number(from), To: all.End()}, limit)
}
