package trust_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// cup plays a tournament in which the first match is aborted, the first player then wins two, and bob leaves.
func (c *chain) cup() (id, aborted uint64) {
	pairings := &pb.PairingTerms{Match: &pb.Terms{PerMove: (48 * time.Hour).Microseconds()}, Games: 4, Openings: []string{"a1 a2 b1 b2"}}
	id = c.send("validator", &pb.Action_Organise{Organise: &pb.TournamentTerms{Name: `The "results": <Cup>`, Game: "tictactoe", Pairings: pairings}}).IDs[0]
	direct := func(power pb.Power) {
		c.send("validator", &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: power}})
	}
	nextMatch := func() (m row.Match) {
		testkit.Eventually(c.t, "a match begins", func() bool {
			running := must(c.TournamentMatches(c.t.Context(), id, client.Paging{})).Rows
			if len(running) == 1 {
				m = running[0]
			}
			return m.ID != 0
		})
		return m
	}
	c.send("alice", &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
	c.send("bob", &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
	direct(pb.Power_POWER_START)
	first := nextMatch()
	direct(pb.Power_POWER_PAUSE)
	c.send("alice", &pb.Action_Abort{Abort: first.Act("alice")})
	c.send("bob", &pb.Action_Abort{Abort: first.Act("bob")})
	direct(pb.Power_POWER_RESUME)
	for game := range 2 {
		m := nextMatch()
		if game == 1 {
			c.send("bob", &pb.Action_Leave{Leave: &pb.Entry{Tournament: id}})
			if _, err := c.Certificate(c.t.Context(), id); pb.CodeOf(err) != pb.Code_WRONG_STAGE {
				c.t.Fatalf("a running tournament has a certificate: %v", err)
			}
		}
		c.send(m.Host, m.Move(m.Host, "c1"))
	}
	testkit.Eventually(c.t, "the tournament ends", func() bool { return must(c.Tournament(c.t.Context(), id)).Final })
	return id, first.ID
}

func TestATournamentsCertificate(t *testing.T) {
	t.Parallel()
	c := start(t)
	id, aborted := c.cup()
	file, stranger := must(c.Certificate(t.Context(), id)), c.wonMatch()
	ofAborted, ofStranger := must(c.Certificate(t.Context(), aborted)), must(c.Certificate(t.Context(), stranger))
	c.Stop()

	replayed := 0
	got := must(c.root.Tournament(bytes.NewReader(file), func(any) error { replayed++; return nil }))
	if standings := row.TournamentOf(got.Row.(*pb.Tournament)).Standings; got.Record.Winners != "alice" || standings[0].Points != 3 || replayed != 3 {
		t.Fatalf("%+v, with %+v after %d games", got.Record, standings, replayed)
	}
	if must(c.root.Certificate(ofAborted)).Record.Reason != "abort" || !bytes.Contains(ofAborted, []byte(`"format":2`)) || !bytes.Contains(ofStranger, []byte(`"format":1`)) {
		t.Errorf("the formats are wrong: %.60s and %.60s", ofAborted, ofStranger)
	}
	_, err := c.root.Tournament(bytes.NewReader(file), func(any) error { return errors.New("an illegal move") })
	testkit.WantError(t, err, "does not replay: an illegal move")

	// A tool that sorts the fields puts the results before the record's value.
	var fields map[string]any
	must(0, json.Unmarshal(file, &fields))
	must(c.root.Certificate(must(json.MarshalIndent(fields, "", "\t"))))

	type results = []evidence.ProvedResult
	// forge changes a result and its game, and makes all that is in the entry agree.
	forge := func(entry *evidence.ProvedResult, change func(*pb.Result, *pb.Match)) {
		result, match := new(pb.Result), new(pb.Match)
		must(0, errors.Join(result.Unmarshal(entry.Value), match.Unmarshal(entry.Game)))
		change(result, match)
		if entry.Game != nil {
			entry.Game = must(match.Marshal())
			digest := sha256.Sum256(entry.Game)
			result.Digest = digest[:]
		}
		entry.Value, entry.Record = must(result.Marshal()), evidence.CertifiedResultOf(result, match)
	}
	renumbered := func(all results) results {
		for i := range all {
			forge(&all[i], func(r *pb.Result, _ *pb.Match) { r.Number = uint32(i + 1) })
		}
		return all
	}
	for name, edit := range map[string]struct {
		change func(results) results
		want   string
	}{
		"left out":            {func(r results) results { return slices.Delete(r, 1, 2) }, "left out"},
		"left out with care":  {func(r results) results { return renumbered(slices.Delete(r, 1, 2)) }, "has 4 results, and 3 are here"},
		"the last left out":   {func(r results) results { return r[:3] }, "has 4 results, and 3 are here"},
		"all left out":        {func(results) results { return nil }, `"results" is missing`},
		"added":               {func(r results) results { return append(r, r[1]) }, "added"},
		"added with care":     {func(r results) results { return renumbered(append(r, r[1])) }, "has 4 results, and 5 are here"},
		"moved with care":     {func(r results) results { return renumbered(results{r[1], r[0], r[2], r[3]}) }, "was altered"},
		"its game left out":   {func(r results) results { r[1].Game = nil; return r }, "result 2: its game is missing"},
		"its game swapped":    {func(r results) results { r[1].Game = r[2].Game; return r }, "result 2: its game is missing, or was altered"},
		"altered in words":    {func(r results) results { r[1].Record.Winner = "draw"; return r }, `"winner" is "draw"`},
		"moves altered":       {func(r results) results { r[1].Record.Moves += " c3"; return r }, `result 2: the file says`},
		"an entry over limit": {func(r results) results { r[1].Game = make([]byte, 3<<20); return r }, "over its limit"},
		"altered with care": {func(r results) results {
			forge(&r[1], func(r *pb.Result, m *pb.Match) { r.Outcome, m.Outcome = 3, 3 })
			return r
		}, "was altered"},
	} {
		var certificate evidence.Certificate
		must(0, json.Unmarshal(file, &certificate))
		certificate.Results = edit.change(certificate.Results)
		_, err := c.root.Certificate(must(json.Marshal(certificate)))
		if err == nil || !strings.Contains(err.Error(), edit.want) {
			t.Errorf("%s: got %v, want %q", name, err, edit.want)
		}
	}
	for _, edit := range []struct{ old, new, want string }{
		{`"winners": "alice"`, `"winners": "bob"`, `"winners" is "bob"`},
		{`"results": [`, `"results": [], "results": [`, "there twice"},
		{`"results": [`, `"prize": 1, "results": [`, `"prize" is unknown`},
		{`{"record":`, `{"winner":"bob","record":`, `"winner" is unknown`},
		{"\n  ]\n}", "", "cut short"},
		{"\n  ]\n}", "]}{}", "follows its end"},
	} {
		_, err := c.root.Certificate(bytes.Replace(file, []byte(edit.old), []byte(edit.new), 1))
		testkit.WantError(t, err, edit.want)
	}
	_, err = c.root.Tournament(io.MultiReader(strings.NewReader(`{"value":"`), endless{}), nil)
	testkit.WantError(t, err, "over its limit")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("A"), len(p))), nil }
