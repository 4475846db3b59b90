package evidence

import (
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// CertificateFormat is the version of a certificate's file.
const CertificateFormat = 1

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
}

// CertifiedOf describes a stored match or run, and refuses one that is not final.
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
		return certified, nil
	}
	return row.Certified{}, pb.Code_BAD_REQUEST.Errorf("only a match or a run has a certificate")
}

// PathOf returns the path of a record's row, as machine.RowKey reads it.
func PathOf(c row.Certified) string {
	if c.Table == "match" {
		return fmt.Sprintf("match/%s/%s/%s/%d", c.Game, c.Host, c.Challenger, c.ID)
	}
	return fmt.Sprintf("%s/%d", c.Table, c.ID)
}
