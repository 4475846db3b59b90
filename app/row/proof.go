package row

import (
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Evidence is rows of one state, with all that it takes to check them. Each header
// is an encoded tendermint.types.LightBlock.
type Evidence struct {
	Rows []Proof `json:"rows"`
	// Header signs the root that the rows are proved under.
	Header []byte `json:"header"`
	// Handovers are the last headers of the earlier sets of validators, oldest first.
	Handovers [][]byte `json:"handovers"`
}

// History is consecutive blocks, as they were signed.
type History struct {
	// Oldest is the first block that the node still holds.
	Oldest int64         `json:"oldest"`
	Blocks []SignedBlock `json:"blocks"`
}

// SignedBlock is an encoded tendermint.types.Block, and the Commit that signs it.
type SignedBlock struct {
	Block  []byte `json:"block"`
	Commit []byte `json:"commit"`
}

// CertificateFormat is the version of a certificate's file.
const CertificateFormat = 1

// Certificate is the file that proves a final record to someone without a node.
type Certificate struct {
	// Kind is "certificate", which tells the file from a bare record.
	Kind    string `json:"kind"`
	Format  int    `json:"format"`
	ChainID string `json:"chain_id"`
	// Record is for people to read. What is proved is Value.
	Record Certified `json:"record"`
	// Value, Proof, Header and Handovers are as in Proof and Evidence.
	Value     []byte   `json:"value"`
	Proof     []byte   `json:"proof"`
	Header    []byte   `json:"header"`
	Handovers [][]byte `json:"handovers"`
}

// Certified is what a certificate says in words. It is compared whole with the
// proved row, so its fields can change only with CertificateFormat.
type Certified struct {
	// Table is "match" or "run".
	Table string `json:"table"`
	ID    uint64 `json:"id"`
	Game  string `json:"game"`
	Mode  string `json:"mode"`
	Rules uint32 `json:"rules"`
	// At is when the match ended or the run was submitted.
	At time.Time `json:"at"`

	Host       string `json:"host,omitempty"`
	Challenger string `json:"challenger,omitempty"`
	Rated      bool   `json:"rated,omitempty"`
	Winner     string `json:"winner,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Moves      string `json:"moves,omitempty"`

	Player   string  `json:"player,omitempty"`
	Score    *uint64 `json:"score,omitempty"`
	Ticks    uint32  `json:"ticks,omitempty"`
	Seed     string  `json:"seed,omitempty"`
	Standing string  `json:"standing,omitempty"`
	Bot      bool    `json:"bot,omitempty"`
}

// CertifiedOf describes a stored match or run, and refuses one that is not final.
func CertifiedOf(stored any) (Certified, error) {
	switch s := stored.(type) {
	case *pb.Match:
		if !s.Ended() {
			return Certified{}, pb.Code_BAD_REQUEST.Errorf("match %d has not ended, and only a final result has a certificate", s.Id)
		}
		return Certified{
			Table: "match", ID: s.Id, Game: s.Game, Mode: s.Mode, Rules: s.Rules, At: timeOf(s.Contest.EndedAt),
			Host: s.Host, Challenger: s.Challenger, Rated: s.Contest.Terms.GetRated(), Winner: s.Winner(), Reason: s.Reason, Moves: s.Position.GetMoves(),
		}, nil
	case *pb.Run:
		if s.SubmittedAt == 0 {
			return Certified{}, pb.Code_BUSY.Errorf("run %d waits for the block that settles its time: try again", s.Id)
		}
		certified := Certified{
			Table: "run", ID: s.Id, Game: s.Game, Mode: s.Mode, Rules: s.Rules, At: timeOf(s.SubmittedAt), Winner: RunOf(s).Winner, Moves: s.Moves,
			Player: s.Player, Ticks: s.Ticks, Seed: hex.EncodeToString(s.Seed), Standing: strings.ToLower(s.Standing.String()), Bot: s.Bot,
		}
		if s.Standing != pb.Standing_IMPORTED {
			certified.Score = &s.Score
		}
		return certified, nil
	}
	return Certified{}, pb.Code_BAD_REQUEST.Errorf("only a match or a run has a certificate")
}

// Path returns the path of the record's row, as machine.RowKey reads it.
func (c Certified) Path() string {
	if c.Table == "match" {
		return fmt.Sprintf("match/%s/%s/%s/%d", c.Game, c.Host, c.Challenger, c.ID)
	}
	return fmt.Sprintf("%s/%d", c.Table, c.ID)
}
