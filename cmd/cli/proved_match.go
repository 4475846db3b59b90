package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func matchPath(game, host, challenger string, id uint64) string {
	return fmt.Sprintf("match/%s/%s/%s/%d", game, host, challenger, id)
}

// proveTable reads the one row that a query's bounds select.
func (c *call) proveTable(node *client.Client, query client.TableQuery, args []string) error {
	contract, host, table := word(args[0]), word(args[1]), word(args[2])
	challenger, idText, hasID := strings.Cut(word(query.Lower), "/")
	id, err := strconv.ParseUint(cmp.Or(idText, "0"), 10, 64)
	if oneRow := table == "games" && !hasID || table == "matches" && hasID; !oneRow || err != nil || word(query.Lower) != word(query.Upper) || challenger == "" {
		return usage("--verify proves one row, since no proof shows that a list is whole: in games give --lower NAME --upper NAME, and in matches NAME/ID for both")
	}
	if err := cmp.Or(pb.CheckName(host), pb.CheckName(challenger)); err != nil {
		return err
	}
	if query.Index < 0 || query.Index > 2 {
		return usage("--index is 1 (by host) or 2 (by challenger), not %d", query.Index)
	}
	if query.Index == 2 {
		host, challenger = challenger, host
	}
	game, err := c.proveContract(node, contract)
	if err != nil {
		return err
	}
	rows, proof, err := c.prove(node, matchPath(game, host, challenger, id))
	if err != nil {
		return err
	}
	page := row.Page[any]{Rows: []any{}}
	for _, m := range those[*pb.Match](rows) {
		var data any = row.GameOf(m)
		if table == "matches" {
			data = row.MatchOf(m)
		}
		if query.ShowPayer {
			data = map[string]any{"data": data, "payer": m.Host}
		}
		page.Rows = append(page.Rows, data)
	}
	return c.printJSON(struct {
		row.Page[any]
		Verified verified `json:"verified"`
	}{page, proof})
}

// proveContract returns the game that a name stands for: itself if the chain has
// enabled it, and else the contract of the account.
func (c *call) proveContract(node *client.Client, name string) (string, error) {
	rows, proof, err := c.prove(node, "params", "account/"+name)
	if err != nil {
		return "", err
	}
	params, _ := rows[0].(*pb.Params)
	account, _ := rows[1].(*pb.Account)
	if g, err := c.games.Find(name); err == nil && slices.ContainsFunc(params.GetGames(), func(v *pb.GameVersion) bool { return v.Name == g.Name }) {
		return g.Name, nil
	}
	if account.GetContract() == "" {
		return "", pb.Code_UNKNOWN_GAME.Errorf("%q is neither a game nor an account with a contract: proved %s", name, proof)
	}
	return account.Contract, nil
}

// proveShow lets the node point at a match, and proves that one.
func (c *call) proveShow(node *client.Client, p picker, args []string) error {
	if _, err := c.root(); err != nil {
		return err
	}
	hint, err := c.pick(node, p, args)
	if pb.CodeOf(err) != pb.Code_OK && p.id == 0 {
		return c.proveNoGame(node, p, args)
	}
	if pb.CodeOf(err) != pb.Code_OK {
		return fmt.Errorf("%w: the node says %q, and no proof can show that an ID has no match", trust.ErrUnproved, err.Error())
	}
	if err != nil {
		return err
	}
	if asked, err := c.isAsked(hint, p, args); err != nil || !asked {
		return cmp.Or(err, fmt.Errorf("%w: the node answered with another game than the one that was asked for", trust.ErrUnproved))
	}
	path := matchPath(hint.GameName, hint.Host, hint.Challenger, hint.ID)
	rows, proof, err := c.prove(node, path)
	if err != nil {
		return err
	}
	stored, exists := rows[0].(*pb.Match)
	if !exists {
		return pb.Code_NO_GAME.Errorf("the node named %s, which does not exist: proved %s", path, proof)
	}
	m := row.MatchOf(stored)
	err = c.printMatch(m, struct {
		row.Match
		Verified verified `json:"verified"`
	}{m, proof})
	if err != nil || c.json {
		return err
	}
	return say(c.stdout, "Verified %s.", proof)
}

// isAsked tells the match that the command line means from any other real one.
func (c *call) isAsked(m row.Match, p picker, args []string) (bool, error) {
	if p.id != 0 {
		return m.ID == p.id, nil
	}
	game, me, opponent, err := c.pair(args)
	players := m.Host == me && m.Challenger == opponent || m.Host == opponent && m.Challenger == me
	return m.GameName == game && players && cmp.Or(word(p.host), m.Host) == m.Host, err
}

func (c *call) pair(args []string) (game, me, opponent string, err error) {
	g, err := c.boardGame(args[0])
	if err != nil {
		return "", "", "", err
	}
	me, err = c.me()
	return g.Name, me, word(args[1]), err
}

// proveNoGame holds the node to its word that a pair has no game, as far as proofs can.
func (c *call) proveNoGame(node *client.Client, p picker, args []string) error {
	game, me, opponent, err := c.pair(args)
	if err != nil {
		return err
	}
	rows, proof, err := c.prove(node, matchPath(game, me, opponent, 0), matchPath(game, opponent, me, 0))
	if err != nil {
		return err
	}
	for _, m := range those[*pb.Match](rows) {
		if p.host == "" || m.Host == word(p.host) {
			return fmt.Errorf("%w: the node denies the game that %s hosts, which exists %s", trust.ErrUnproved, m.Host, proof)
		}
	}
	return pb.Code_NO_GAME.Errorf("game doesn't exist between %s and %s: proved for plain games %s. That they have no challenged match is the node's word", me, opponent, proof)
}
