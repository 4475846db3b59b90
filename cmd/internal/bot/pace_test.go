package bot

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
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
			// Each reads the match when it begins, and again if its stream connects after that.
			m, _ := c.Match(t.Context(), id)
			if !m.Ended || len(m.Moves) < 20 || brings != (reads.Load() <= 4) {
				t.Errorf("%d reads for %d moves, which ended by %q", reads.Load(), len(m.Moves), m.Reason)
			}
			c.expectNoFailure()
		})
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
