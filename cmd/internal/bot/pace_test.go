package bot

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// A node of the first release sends no rows with its events.
func TestBotsReadAMatchOnlyIfTheStreamDoesNotBringIt(t *testing.T) {
	for name, brings := range map[string]bool{"it does": true, "it does not": false} {
		t.Run(name, func(t *testing.T) {
			c := newClub(t)
			address, _ := url.Parse(c.URL())
			proxy := httputil.NewSingleHostReverseProxy(address)
			var reads atomic.Int64
			front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/v1/matches/") {
					reads.Add(1)
				}
				if query := r.URL.Query(); !brings {
					query.Del("with_matches")
					r.URL.RawQuery = query.Encode()
				}
				proxy.ServeHTTP(w, r)
			}))
			t.Cleanup(front.Close)
			id := c.challenge("alice", "bob", "standard", pb.Terms{Total: tenMins})
			c.send("bob", &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
			var waits []func()
			for _, player := range []string{"alice", "bob"} {
				b := c.bot(player, 1)
				b.Node, _ = client.New(front.URL)
				b.Quota = 1
				c.engine(b)
				wait, _ := c.run(b)
				waits = append(waits, wait)
			}
			for _, wait := range waits {
				wait()
			}
			// Each reads the match when it begins and ends, and whenever it has fallen behind its stream.
			m, _ := c.Match(t.Context(), id)
			if !m.Ended || len(m.Moves) < 40 || brings != (int(reads.Load()) < len(m.Moves)) {
				t.Errorf("%d reads for %d moves, which ended by %q", reads.Load(), len(m.Moves), m.Reason)
			}
			for _, event := range c.events {
				if event.Type == "finish" && !slices.Equal(event.Match.Board, m.Board) {
					t.Errorf("the log's record has the board %v", event.Match.Board)
				}
			}
			c.expectNoFailure()
		})
	}
}

// In swap2 the first player places three stones, and each has the whole time for a move.
func TestASecondMoveInARowWaitsForThePressOfTheClock(t *testing.T) {
	c := newClub(t)
	for running, waits := range map[string]bool{"alice": true, "bob": false} {
		p := &match{Player: c.bot("alice", 1).Player, revision: 1}
		p.chooser.Player, p.mover.sent = p.Player, &sentMove{done: make(chan struct{})}
		m := row.Match{
			Game: row.Game{Host: "alice", Challenger: "bob", Turn: "alice", Winner: "none"}, Moves: []string{"h8"}, Revision: 2,
			Terms: &row.Terms{PerMoveMS: 5000}, Clocks: &row.Clocks{HostMS: 200, ChallengerMS: 5000, Running: running},
		}
		p.see(m)
		if _, err := p.act(t.Context(), m); err != nil || (p.search == nil) != waits {
			t.Errorf("while the clock of %s runs, it should wait: %t (%v)", running, waits, err)
		}
		p.stopSearch()
	}
}

func TestAMoveThatMayHaveBeenLateIsNotAnswered(t *testing.T) {
	for _, c := range []struct {
		name   string
		clocks *row.Clocks
		waits  bool
	}{
		{"no clock", nil, false},
		{"settled", &row.Clocks{Running: "bob"}, false},
		{"read with time left", &row.Clocks{Running: "alice", HostMS: 1}, false},
		{"read after the flag", &row.Clocks{Running: "alice", ChallengerMS: 1000}, true},
		{"read in an outage", &row.Clocks{Running: "alice", HostMS: 1000, Held: true}, true},
		{"not started", &row.Clocks{HostMS: 1000, ChallengerMS: 1000}, true},
	} {
		if got := mayBeTakenBack(row.Match{Game: row.Game{Host: "alice", Challenger: "bob"}, Clocks: c.clocks}, "bob"); got != c.waits {
			t.Errorf("%s: waits is %t", c.name, got)
		}
	}
}
