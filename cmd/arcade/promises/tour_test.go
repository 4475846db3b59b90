package promises

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// tour runs commands with --json, and notes the fields that they print. It leaves a
// chain with one of everything, so that no route answers with an empty list.
type tour struct {
	harness.Home
	node *harness.Server
	// values holds what stands for each $NAME in a command or a route.
	values  map[string]string
	printed offers
	// extra holds arguments for a command, by its first word, that are not part of its text.
	extra map[string][]string
}

func startTour(t *testing.T) *tour {
	h := harness.NewHome(t)
	node := h.Serve("dev", "--port", "0")
	work := filepath.Dir(h.Dir)
	for name, text := range map[string]string{"won.txt": "a1 a2 b1 b2 c1", "passphrase": "secret"} {
		if err := os.WriteFile(filepath.Join(work, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return &tour{Home: h, node: node, values: map[string]string{"NODE": node.URL, "WORK": work}, printed: offers{}}
}

func (tr *tour) expand(text string) string {
	return os.Expand(text, func(name string) string { return tr.values[name] })
}

func (tr *tour) args(command string) []string {
	args := strings.Fields(command + " --json")
	for i, arg := range args {
		args[i] = tr.expand(arg)
	}
	return append(args, tr.extra[args[0]]...)
}

// note files a command's fields under its text, which therefore must not change.
func (tr *tour) note(command, stdout string) {
	tr.T.Helper()
	tr.printed.add("arcade "+command, fieldsOf(tr.T, stdout)...)
}

// run runs commands that must succeed, and returns what the last printed.
func (tr *tour) run(commands ...string) (stdout string) {
	tr.T.Helper()
	for _, command := range commands {
		stdout = tr.Run(tr.args(command)...)
		tr.note(command, stdout)
	}
	return stdout
}

// keep runs a command, and keeps a field of its answer as $name.
func (tr *tour) keep(name, field, command string) {
	tr.T.Helper()
	var answer map[string]any
	if err := json.Unmarshal([]byte(tr.run(command)), &answer); err != nil || answer[field] == nil {
		tr.T.Fatalf("arcade %s printed no field %s: %v, %v", command, field, answer, err)
	}
	tr.values[name] = fmt.Sprint(answer[field])
}

// beside starts a command and waits for its first line. The commands that follow must end it.
func (tr *tour) beside(command string, following ...string) {
	tr.T.Helper()
	job := tr.Background(tr.args(command)...)
	testkit.Eventually(tr.T, command+" prints a line", func() bool { return job.Stdout.String() != "" })
	tr.run(following...)
	job.ExpectExit(0, testkit.Patience)
	tr.note(command, job.Stdout.String())
}

func (tr *tour) fail(command string) {
	tr.T.Helper()
	stdout, stderr, status := tr.Try(tr.args(command)...)
	if status != 1 {
		tr.T.Fatalf("arcade %s: status %d, want 1\n%s", command, status, stderr)
	}
	tr.note(command, stdout)
}

func (tr *tour) runCommands() offers {
	tr.note("dev", tr.node.Stdout.String())
	tr.run("version", "games")
	tr.plainGames()
	tr.matches()
	tr.runs()
	tr.accounts()
	tr.council()
	tr.proofs()
	tr.otherHomes()
	return tr.printed
}

func (tr *tour) plainGames() {
	tr.run("create gomoku bob --as alice", "move gomoku bob h8 --as alice", "undo gomoku bob --as alice", "restart gomoku bob --as alice")
	tr.beside("watch gomoku alice bob", "close gomoku bob --as alice")
	tr.keep("TX", "tx", `push action tictactoe create ["bob","alice"] -p alice --no-broadcast`)
	tr.keep("HASH", "hash", "push transaction $TX")
	tr.run(
		`push action tictactoe move ["bob","alice","alice",0,0] -p alice`,
		"show tictactoe bob --as alice",
		"set contract bob tictactoe -p bob",
		"get table tictactoe alice games --show-payer",
	)
	tr.keep("HEIGHT", "height", "get tx $HASH")
	tr.run("get block $HEIGHT", "get info")
}

func (tr *tour) matches() {
	// The opening leaves one move, so that every match ends alike.
	const terms = " --rated --clock 1d --opening a1,a2,b1,b2"
	tr.keep("ENDED", "id", "challenge tictactoe bob --as alice"+terms)
	tr.run("accept --match $ENDED --as bob", "move c1 --match $ENDED --as alice", "watch $ENDED", "replay $ENDED")
	// A bot takes a rated opening only from a sender whom it names.
	tr.extra = map[string][]string{"bot": {"--from", "alice"}}
	tr.beside("bot tictactoe --as bob --games 2 --no-plain", "series tictactoe bob --as alice --remote --games 2"+terms)

	tr.keep("ID", "id", "challenge gomoku bob --as alice")
	tr.run("accept --match $ID --as bob", "move h8 --match $ID --as alice", "resign --match $ID --as bob", "export $ID --format sgf")
	tr.keep("ID", "id", "challenge gomoku bob --as alice")
	tr.run("decline --match $ID --as bob")
	tr.keep("ID", "id", "challenge gomoku bob --as alice")
	tr.run("withdraw --match $ID --as alice")

	tr.keep("RUNNING", "id", "challenge gomoku bob --as alice --clock 2d+1m --takebacks")
	tr.run("accept --match $RUNNING --as bob", "move h8 --match $RUNNING --as alice", "draw --match $RUNNING --as bob")
	tr.keep("OPEN", "id", "challenge tictactoe --as alice --clock 1d/move")
	tr.run(
		"challenge tictactoe bob --as alice", "challenge tictactoe alice --as bob",
		"inbox --as alice", "lobby", "history alice --limit 1", "versus bob --as alice", "top tictactoe --player alice",
		"get table tictactoe alice matches --limit 1",
		"export $ENDED", "export $ENDED --out $WORK/match.json",
	)
}

func (tr *tour) runs() {
	tr.keep("RUN", "id", "play tictactoe --bot --as alice")
	tr.run(
		"play tictactoe --bot --as alice --no-submit", "submit --as alice",
		"play tictactoe --bot --offline --seed 2a --out $WORK/run.json", "verify $WORK/run.json", "replay $WORK/run.json",
		"verify $WORK/won.txt --game tictactoe", "submit $WORK/won.txt --game tictactoe --as alice",
		"history alice --runs", "top tictactoe --by score --bots --player alice", "export $RUN",
	)
	tr.fail("verify $WORK/won.txt $WORK/passphrase --game tictactoe")
}

func (tr *tour) accounts() {
	tr.keep("KEY", "public_key", "key new alice --play --home $WORK/phone")
	tr.run(
		"account authorize $KEY --as alice", "get account alice", "account revoke $KEY --as alice",
		"account authorize --as alice", "account create carol", "account bot --as carol", "account replace-key --as carol", "key list",
	)
	if err := os.WriteFile(tr.expand("$WORK/carol.key"), []byte(tr.run("key export carol")), 0o600); err != nil {
		tr.T.Fatal(err)
	}
	tr.run("key import $WORK/carol.key --home $WORK/phone --passphrase-file $WORK/passphrase", "key export carol --home $WORK/phone")
}

func (tr *tour) council() {
	tr.run("council validators", "council propose limits --spare-runs 3")
	tr.keep("ID", "id", "council propose add-validator alice $KEY")
	tr.run("council vote $ID no")
	tr.keep("PROPOSAL", "id", "council propose add-validator bob $KEY")
	tr.run("council proposals")
}

func (tr *tour) proofs() {
	tr.run(
		"get info --verify", "get account alice --verify", "show --match $ENDED --verify",
		"get table tictactoe alice games -L bob -U bob --show-payer --verify",
		"get row rating/alice/tictactoe/classic --verify", "get row run/$RUN", "get row proposal/$PROPOSAL --verify",
		"export $ENDED --format certificate", "export $RUN --format certificate --out $WORK/certificate.json",
		"verify $WORK/certificate.json", "audit", "trust", "trust --from-node",
	)
}

func (tr *tour) otherHomes() {
	if err := os.WriteFile(tr.expand("$WORK/card.json"), []byte(tr.run("genesis card ann 127.0.0.1:26656 --port 0 --home $WORK/ann")), 0o600); err != nil {
		tr.T.Fatal(err)
	}
	tr.run(
		"genesis make $WORK/card.json --out $WORK/genesis.json", "genesis install $WORK/genesis.json --home $WORK/ann", "genesis show",
		"init --port 0 --home $WORK/own", "backup $WORK/backup.tar.gz --home $WORK/own", "restore $WORK/backup.tar.gz --validator --home $WORK/restored",
		"init --join $NODE --name eve --port 0 --home $WORK/eve", "council apply --node $NODE --home $WORK/eve",
		"testnet init --validators 1 --port 0 --out $WORK/net",
	)
	for _, command := range []string{"start --home $WORK/restored", "testnet start $WORK/net"} {
		args := tr.args(command)
		node := tr.Serve(args[:len(args)-1]...)
		tr.note(command, node.Stdout.String())
		node.Kill()
	}
}
