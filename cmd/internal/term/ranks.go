package term

import (
	"fmt"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

const ranksPerPage = 15

// rankScreen is a leaderboard of scores, or of ratings.
type rankScreen struct {
	base
	game    game.Game
	mode    string
	ratings bool

	offset, total int
	bots, loading bool
	rows          []choice
	own           string
}

func (r *rankScreen) open() {
	node, me := r.Player.Node, r.Player.Name()
	query := client.RankQuery{Game: r.game.Name, Mode: r.mode, Offset: r.offset, Limit: ranksPerPage, Player: me, Bots: r.bots}
	r.loading = true
	r.fetch(func() callback {
		if r.ratings {
			page, err := node.Ratings(r.ctx, query)
			return func() { showRanking(r, page, err, r.ratingRow) }
		}
		page, err := node.Scores(r.ctx, query)
		return func() { showRanking(r, page, err, r.scoreRow) }
	})
}

func showRanking[T any](r *rankScreen, page row.Ranking[T], err error, describe func(T) (rank int, c choice)) {
	if err != nil {
		r.closeWithError(err)
		return
	}
	r.loading, r.rows, r.total, r.own, r.selected = false, nil, page.Total, "", 0
	for _, entry := range page.Rows {
		_, c := describe(entry)
		r.rows = append(r.rows, c)
	}
	if page.Own != nil {
		rank, _ := describe(*page.Own)
		r.own, r.selected = fmt.Sprintf(" You hold rank %d.", rank), max(rank-1-r.offset, 0)
		if r.selected >= len(r.rows) {
			r.selected = 0
		}
	}
}

func (r *rankScreen) scoreRow(s row.Score) (int, choice) {
	label := fmt.Sprintf("%d\t%s\t%d\t%d\t%s", s.Rank, s.Player, s.Score, s.Attempts, s.AchievedAt.Local().Format("2006-01-02"))
	return s.Rank, choice{label, func() { r.watchRun(s.ID) }}
}

func (r *rankScreen) ratingRow(s row.Rating) (int, choice) {
	if s.Bot {
		s.Player += " (bot)"
	}
	label := fmt.Sprintf("%d\t%s\t%.0f ±%.0f\t%d\t%d\t%d\t", s.Rank, s.Player, s.Rating, s.Deviation, s.Wins, s.Draws, s.Losses)
	if s.Provisional {
		label += "provisional"
	}
	return s.Rank, choice{label, func() {}}
}

func (r *rankScreen) watchRun(id uint64) {
	if r.Lines {
		r.notice = fmt.Sprintf(`That is run %d: "arcade replay %d" shows it.`, id, id)
	}
	if r.loading || r.Lines {
		return
	}
	r.loading = true
	node := r.Player.Node
	r.fetch(func() callback {
		var kept record.Record
		run, err := node.Run(r.ctx, id)
		if err == nil {
			kept, err = record.FromRunRow(run, "")
		}
		return func() {
			r.loading = false
			if r.showError(err); err == nil {
				r.replay(kept)
			}
		}
	})
}

func (r *rankScreen) scene() scene {
	s := scene{title: "Leaderboard · " + r.game.Title + " · " + r.mode, corner: r.Player.Name(), busy: r.loading, choices: r.rows}
	if len(r.rows) > 0 {
		s.heading = "RANK\tPLAYER\tSCORE\tATTEMPTS\tWHEN\t"
		if r.ratings {
			s.heading = "RANK\tPLAYER\tRATING\tWON\tDRAWN\tLOST\t"
		} else {
			s.controls = append(s.controls, control{key: "enter", label: "watch the run"})
		}
	}
	switch {
	case r.loading:
		s.status = "Asking the node…"
		return s
	case r.total == 0:
		s.status = "Nobody is ranked yet."
	default:
		s.status = fmt.Sprintf("%d ranked.%s", r.total, r.own)
	}
	turn := func(to int, bots bool) func() {
		return func() {
			r.offset, r.bots = to, bots
			r.open()
		}
	}
	if r.offset > 0 {
		s.controls = append(s.controls, control{"left", "previous", "previous", turn(r.offset-ranksPerPage, r.bots)})
	}
	if r.offset+ranksPerPage < r.total {
		s.controls = append(s.controls, control{"right", "next", "next", turn(r.offset+ranksPerPage, r.bots)})
	}
	if r.bots {
		s.title += " · bots"
		s.controls = append(s.controls, control{"b", "people", "people", turn(0, false)})
	} else {
		s.controls = append(s.controls, control{"b", "bots", "bots", turn(0, true)})
	}
	return s
}
