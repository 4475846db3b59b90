package client_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// clockedMatches begins matches in which alice is to move.
func clockedMatches(t *testing.T, chain *nodetest.Chain, count int) (matches []row.Match) {
	invite := &pb.Invite{Game: "gomoku", To: "bob", Starter: pb.Starter_SENDER, Terms: &pb.Terms{Total: time.Hour.Microseconds()}}
	for range count {
		id := must(chain.Signer("alice").Send(t.Context(), &pb.Action_Challenge{Challenge: invite})).IDs[0]
		must(chain.Signer("bob").Send(t.Context(), &pb.Action_Accept{Accept: &pb.Answer{Id: id}}))
		matches = append(matches, must(chain.Match(t.Context(), id)))
	}
	return matches
}

func TestMovesThatShareARequestEachGetTheirOwnResult(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(chain.URL())))
	for name, answerShared := range map[string]http.HandlerFunc{
		"a node at ease": proxy.ServeHTTP,
		"a node that holds large requests back": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusServiceUnavailable)
			_ = json.NewEncoder(w).Encode(map[string]any{"code": pb.Code_BUSY, "error": "not now"})
		},
		"an answer that is lost": func(_ http.ResponseWriter, r *http.Request) {
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
	} {
		var shared atomic.Int64
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("urgent") && shared.Add(1) == 1 {
				answerShared(w, r)
			} else {
				proxy.ServeHTTP(w, r)
			}
		}))
		t.Cleanup(front.Close)
		alice := must(client.New(front.URL)).Signer("alice", nodetest.Key("alice"))
		// On a slow machine every move of a round may find the gap passed, and go alone.
		testkit.Eventually(t, "moves share a request", func() bool {
			var players sync.WaitGroup
			for i, m := range clockedMatches(t, chain, 8) {
				move, want, wantMoves := "h8", pb.Code_OK, 1
				if i%3 == 0 {
					move, want, wantMoves = "z99", pb.Code_ILLEGAL_MOVE, 0
				}
				players.Go(func() {
					_, err := alice.SendMove(testkit.Context(t), m.Move("alice", move))
					if moves := must(chain.Match(t.Context(), m.ID)).Moves; pb.CodeOf(err) != want || want == pb.Code_OK && err != nil || len(moves) != wantMoves {
						t.Errorf("%s: %s in match %d gave %v, and the moves are %q", name, move, m.ID, err, moves)
					}
				})
			}
			players.Wait()
			return shared.Load() > 0
		})
	}
}

func TestAStreamBringsTheMatchesOfItsEvents(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	matches := clockedMatches(t, chain, 2)
	resigned := must(chain.Signer("alice").Send(t.Context(), matches[0].Move("alice", "h8"), &pb.Action_Resign{Resign: &pb.Act{
		Game: "gomoku", Host: "alice", Challenger: "bob", Id: matches[0].ID, By: "alice",
	}}, create()))
	want := must(chain.Match(t.Context(), matches[0].ID))
	want.Board = []int{}

	for update, err := range chain.Watch(testkit.Context(t), client.Topic{Account: "bob", WithMatches: true}, resigned.Height) {
		if err != nil {
			t.Fatal(err)
		}
		if len(update.Events) == 0 {
			continue
		}
		// The match comes once for its two events, and as it stands now. The plain game does not come.
		if len(update.Events) != 3 || !reflect.DeepEqual(update.Matches, []row.Match{want}) || !want.Ended || !slices.Equal(want.Moves, []string{"h8"}) {
			t.Errorf("got %+v\nwant the match %+v", update, want)
		}
		break
	}
	moved := must(chain.Signer("alice").Send(t.Context(), matches[1].Move("alice", "h8")))
	for update, err := range chain.Watch(testkit.Context(t), client.Topic{Match: matches[1].ID, WithMatches: true}, moved.Height+1) {
		if err == nil && len(update.Events) == 0 {
			continue
		}
		if err != nil || update.Events[0].Type != "clock" || update.Matches != nil {
			t.Errorf("the press of a clock gave %+v, %v", update, err)
		}
		break
	}
	for _, err := range chain.Watch(testkit.Context(t), client.Topic{Lobby: true, WithMatches: true}, 0) {
		if pb.CodeOf(err) != pb.Code_BAD_REQUEST || !strings.Contains(err.Error(), "matches come only with") {
			t.Errorf("the lobby's stream with matches: %v", err)
		}
		break
	}
}
