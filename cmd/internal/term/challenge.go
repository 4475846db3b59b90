package term

import (
	"cmp"
	"fmt"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (m *matchScreen) mayAccept(c row.Challenge) bool {
	return m.me != "" && c.From != m.me && cmp.Or(c.To, m.me) == m.me
}

// challengeScene shows the board on which a match would begin. Once it is accepted, the same screen plays it.
func (m *matchScreen) challengeScene(s *scene, c row.Challenge) {
	terms := *c.Terms
	terms.Opening = nil
	s.title, s.corner = m.titleOf(c.Game, c.Mode), fmt.Sprintf("challenge %d · %s", c.ID, draw.Terms(&terms))
	board, err := c.Opening(m.Games)
	if err != nil {
		s.text = []string{reason(err)}
		return
	}
	first, second := draw.Sides(c, m.me+" (you)")
	s.view, s.players = new(board.View()), playersOf(board, first, second)
	s.banner = []string{c.From + " challenges you.", "The match would begin on this board."}
	s.status, s.urgent = "y accepts.", true
	answer := &pb.Answer{Id: c.ID}
	s.controls = []control{{"y", "accept", "accept", func() { m.act(&pb.Action_Accept{Accept: answer}) }}}
	if c.To != "" {
		s.status = "y accepts, x declines."
		s.controls = append(s.controls, control{"x", "decline", "decline", func() { m.act(&pb.Action_Decline{Decline: answer}) }})
	}
}
