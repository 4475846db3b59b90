package row

import "time"

// Certified is what a certificate says in words. It is compared whole with the
// proved row, so its fields can change only with the certificate's format.
type Certified struct {
	Table string `json:"table" enum:"match,run,tournament"`
	ID    uint64 `json:"id"`
	Game  string `json:"game"`
	Mode  string `json:"mode"`
	Rules uint32 `json:"rules"`
	// At is when the match or the tournament ended, or the run was submitted.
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
	// Tournament and Ending are set on the run of an attempt.
	Tournament uint64 `json:"tournament,omitempty"`
	Ending     string `json:"ending,omitempty"`

	Name      string `json:"name,omitempty"`
	Organiser string `json:"organiser,omitempty"`
	Status    string `json:"status,omitempty"`
	// Winners has spaces between the names.
	Winners string `json:"winners,omitempty"`
}

// Proof is one stored row, or the lack of it, with its proof.
type Proof struct {
	// Height is the block whose app hash is the root. The header after it signs that.
	Height int64  `json:"height"`
	Key    []byte `json:"key"`
	// Value is the row's protobuf, and null if there is no row.
	Value []byte `json:"value" nullable:"true"`
	// Proof is an encoded ics23.CommitmentProof under ics23.SmtSpec.
	Proof []byte `json:"proof"`
}
