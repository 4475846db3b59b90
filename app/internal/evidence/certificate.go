package evidence

import (
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// CertificateFormat is the newest version of a certificate's file.
const CertificateFormat = 2

// FormatOf returns the version of a stored row's certificate. What the first release can
// check keeps version 1, and for the rest that release asks for a newer one.
func FormatOf(stored any) int {
	switch s := stored.(type) {
	case *pb.Tournament:
		return 2
	case *pb.Match:
		if s.Contest.GetAborted() {
			return 2
		}
	case *pb.Run:
		if s.Paced != nil {
			return 2
		}
	}
	return 1
}

// Certificate is the file that proves a final record to someone without a node.
type Certificate struct {
	// Kind tells the file from a bare record.
	Kind    string `json:"kind" enum:"certificate"`
	Format  int    `json:"format"`
	ChainID string `json:"chain_id"`
	// Record is for people to read. What is proved is Value.
	Record row.Certified `json:"record"`
	// Value is the stored row's protobuf.
	Value []byte `json:"value"`
	// Proof is an encoded ics23.CommitmentProof under ics23.SmtSpec.
	Proof []byte `json:"proof"`
	// Header is an encoded tendermint.types.LightBlock, which signs the root of the proof.
	Header []byte `json:"header"`
	// Handovers are the last headers of the earlier sets of validators, oldest first.
	Handovers [][]byte `json:"handovers"`
	// Results are all of a tournament's, in their order. Its record holds their hash.
	Results []ProvedResult `json:"results,omitempty"`
}

// ProvedResult is one result in a tournament's certificate.
type ProvedResult struct {
	// Record is for people to read. What is proved is Value.
	Record CertifiedResult `json:"record"`
	// Value is an encoded arcade.v1.Result.
	Value []byte `json:"value"`
	// Game is the row of its match or run, whose hash is in Value.
	Game []byte `json:"game,omitempty"`
}

// CertifiedResult is what a tournament's certificate says of one result. Like Certified,
// its fields can change only with the certificate's format.
type CertifiedResult struct {
	Number     int    `json:"number"`
	Kind       string `json:"kind"`
	Round      int    `json:"round,omitempty"`
	Host       string `json:"host"`
	Challenger string `json:"challenger,omitempty"`
	Winner     string `json:"winner,omitempty"`
	Matches    int    `json:"matches,omitempty"`
	ID         uint64 `json:"id,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Moves      string `json:"moves,omitempty"`
	Score      uint64 `json:"score,omitempty"`
}

// CertifiedResultOf describes a stored result, and the match or run that it has, if any.
func CertifiedResultOf(result *pb.Result, played any) CertifiedResult {
	r := row.TournamentResultOf(result)
	certified := CertifiedResult{Number: r.Number, Kind: r.Kind, Round: r.Round, Host: r.Host, Challenger: r.Challenger, Matches: r.Matches, ID: r.ID, Score: r.Score}
	if r.Challenger != "" {
		certified.Winner = r.Winner
	}
	if m, ok := played.(*pb.Match); ok {
		certified.Reason, certified.Moves = m.Reason, m.Position.GetMoves()
	}
	return certified
}

// CertifiedOf describes a stored match, run or tournament, and refuses one that is not final.
func CertifiedOf(stored any) (row.Certified, error) {
	switch s := stored.(type) {
	case *pb.Match:
		if !s.Ended() {
			return row.Certified{}, pb.Code_BAD_REQUEST.Errorf("match %d has not ended, and only a final result has a certificate", s.Id)
		}
		return row.Certified{
			Table: "match", ID: s.Id, Game: s.Game, Mode: s.Mode, Rules: s.Rules, At: time.UnixMicro(s.Contest.EndedAt).UTC(),
			Host: s.Host, Challenger: s.Challenger, Rated: s.Contest.Terms.GetRated(), Winner: s.Winner(), Reason: s.Reason, Moves: s.Position.GetMoves(),
		}, nil
	case *pb.Run:
		if s.SubmittedAt == 0 {
			return row.Certified{}, pb.Code_BUSY.Errorf("run %d waits for the block that settles its time: try again", s.Id)
		}
		certified := row.Certified{
			Table: "run", ID: s.Id, Game: s.Game, Mode: s.Mode, Rules: s.Rules, At: time.UnixMicro(s.SubmittedAt).UTC(), Winner: row.RunOf(s).Winner, Moves: s.Moves,
			Player: s.Player, Ticks: s.Ticks, Seed: hex.EncodeToString(s.Seed), Standing: strings.ToLower(s.Standing.String()), Bot: s.Bot,
		}
		if s.Standing != pb.Standing_IMPORTED {
			certified.Score = &s.Score
		}
		certified.Tournament, certified.Ending = s.Paced.GetTournament(), rulebook.EndingWord(s.Paced.GetEnding())
		return certified, nil
	case *pb.Tournament:
		if !s.Ended() {
			return row.Certified{}, pb.Code_WRONG_STAGE.Errorf("tournament %d is not over, and only a final result has a certificate", s.Id)
		}
		t := row.TournamentSummaryOf(s)
		return row.Certified{
			Table: "tournament", ID: t.ID, Game: t.Game, Mode: t.Mode, Rules: t.Rules, At: t.EndedAt,
			Name: t.Name, Organiser: t.Organiser, Status: t.Status, Winners: strings.Join(t.Winners, " "),
		}, nil
	}
	return row.Certified{}, pb.Code_BAD_REQUEST.Errorf("only a match, a run or a tournament has a certificate")
}

// PathOf returns the path of a record's row, as machine.RowKey reads it.
func PathOf(c row.Certified) string {
	if c.Table == "match" {
		return fmt.Sprintf("match/%s/%s/%s/%d", c.Game, c.Host, c.Challenger, c.ID)
	}
	return fmt.Sprintf("%s/%d", c.Table, c.ID)
}
