package api_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/api"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// contract holds a node to the description that it serves itself.
type contract struct {
	t     *testing.T
	chain *nodetest.Chain
	spec  *openapi3.T
	// met are the routes that have answered as described.
	met map[string]bool
}

func newContract(t *testing.T, chain *nodetest.Chain) *contract {
	c := &contract{t: t, chain: chain, met: map[string]bool{"GET /v1/openapi.yaml": true}}
	_, text := c.send("GET", "/v1/openapi.yaml", "")
	c.spec = must(openapi3.NewLoader().LoadFromData(text))
	if err := c.spec.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	// Clients must allow for new fields, but this test is to notice them.
	for _, schema := range c.spec.Components.Schemas {
		schema.Value.AdditionalProperties.Has = new(false)
	}
	return c
}

func (c *contract) send(method, path, body string) (int, []byte) {
	response, err := testkit.HTTP.Do(must(http.NewRequest(method, c.chain.URL()+path, strings.NewReader(body))))
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

func (c *contract) fits(what string, schema *openapi3.SchemaRef, data []byte) {
	c.t.Helper()
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		c.t.Errorf("%s: %v", what, err)
	} else if err := schema.Value.VisitJSON(value, openapi3.EnableFormatValidation()); err != nil {
		c.t.Errorf("%s: %.600s", what, err)
	}
}

// operation finds the description of a request, and checks that it has the request's parameters.
func (c *contract) operation(method, target string) (string, *openapi3.Operation) {
	c.t.Helper()
	request := must(http.NewRequest(method, target, nil))
	for path, item := range c.spec.Paths.Map() {
		shape := regexp.MustCompile(`{\w+}`).ReplaceAllString(strings.Replace(path, "{path}", ".+", 1), "[^/]+")
		if operation := item.GetOperation(method); operation != nil && regexp.MustCompile("^"+shape+"$").MatchString(request.URL.Path) {
			for name := range request.URL.Query() {
				if operation.Parameters.GetByInAndName("query", name) == nil {
					c.t.Errorf("%s: the parameter %s is not described", target, name)
				}
			}
			return method + " " + path, operation
		}
	}
	c.t.Fatalf("%s %s is not described", method, target)
	return "", nil
}

// call makes a GET, or with a body a POST, that must get the status.
func (c *contract) call(want int, target, body string) {
	c.t.Helper()
	method := map[bool]string{true: "GET", false: "POST"}[body == ""]
	route, operation := c.operation(method, target)
	status, answer := c.send(method, target, body)
	if status != want {
		c.t.Errorf("%s: status %d: %s", target, status, answer)
		return
	}
	described := operation.Responses.Default()
	if status == http.StatusOK {
		described, c.met[route] = operation.Responses.Status(status), true
		if operation.RequestBody != nil {
			c.fits(body, operation.RequestBody.Value.Content.Get("application/json").Schema, []byte(body))
		}
	}
	c.fits(target, described.Value.Content.Get("application/json").Schema, answer)
}

// talk holds a conversation over a WebSocket. A line is the name of a schema, and
// for a message that is to be sent, its JSON.
func (c *contract) talk(target string, lines ...string) {
	c.t.Helper()
	route, _ := c.operation("GET", target)
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(c.chain.URL(), "http")+target, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	for _, line := range lines {
		schema, text, sent := strings.Cut(line, " ")
		message := []byte(text)
		if sent {
			err = conn.WriteMessage(websocket.TextMessage, message)
		} else {
			_, message, err = conn.ReadMessage()
		}
		if err != nil {
			c.t.Fatalf("%s: %s: %v", target, line, err)
		}
		c.fits(target+" "+schema, c.spec.Components.Schemas[schema], message)
	}
	c.met[route] = true
}

// furnish gives the chain one of everything, so that no list is checked empty. It
// returns what stands for each $NAME in a request.
func furnish(t *testing.T, chain *nodetest.Chain) *strings.Replacer {
	send := func(name string, action pb.ActionKind) row.Receipt {
		return must(chain.Signer(name).Send(t.Context(), action))
	}
	challenge := func(to string) uint64 {
		terms := &pb.Terms{Rated: true, PerMove: (48 * time.Hour).Microseconds(), Opening: "a1 a2 b1 b2"}
		return send("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: to, Terms: terms}}).IDs[0]
	}
	begin := func() row.Match {
		id := challenge("bob")
		send("bob", &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
		return must(chain.Match(t.Context(), id))
	}
	ended, running, open := begin(), begin(), challenge("")
	challenge("bob")
	won := send("alice", ended.Move("alice", "c1"))
	send("bob", &pb.Action_Draw{Draw: running.Act("bob")})
	send("alice", &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: "bob"}})
	send("alice", &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: chain.Signer("phone").PublicKey(), Expires: time.Now().Add(time.Hour).UnixMicro()}})
	send("alice", &pb.Action_Start{Start: &pb.Start{Game: "tetromino"}})
	seed := must(game.ParseSeed(must(chain.Ticket(t.Context(), "alice", "tetromino", "")).Seed))
	run := send("alice", &pb.Action_Submit{Submit: &pb.Submit{Game: "tetromino", Seed: seed[:], Inputs: []byte{1}, Work: 1000}})
	imported := send("alice", &pb.Action_Import{Import: &pb.Import{Game: "tictactoe", Moves: "a1 b2"}})
	validator := chain.Client.Signer(chain.Config.Name, must(chain.Home.ValidatorKey()))
	proposal := must(validator.Send(t.Context(), &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_SetLimits{SetLimits: &pb.Limits{Challenges: 9}}}}))
	organise := func(terms *pb.TournamentTerms) uint64 {
		id := send("alice", &pb.Action_Organise{Organise: terms}).IDs[0]
		for _, player := range []string{"alice", "bob"} {
			send(player, &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
		}
		return id
	}
	contest := organise(&pb.TournamentTerms{Name: "Contest", Game: "snake", Score: &pb.ScoreTerms{Ends: time.Now().Add(time.Hour).UnixMicro()}})
	send("alice", &pb.Action_Direct{Direct: &pb.Direct{Tournament: contest, Power: pb.Power_POWER_START}})
	attempt := send("alice", &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: contest}}).IDs[0]
	send("alice", &pb.Action_Checkpoint{Checkpoint: &pb.Checkpoint{Attempt: attempt, Inputs: []byte{1, 2}, Last: true}})
	cup := organise(&pb.TournamentTerms{Name: "Cup", Game: "tictactoe", Pairings: &pb.PairingTerms{Match: &pb.Terms{PerMove: (48 * time.Hour).Microseconds()}}})
	send("alice", &pb.Action_Direct{Direct: &pb.Direct{Tournament: cup, Power: pb.Power_POWER_START}})
	send("bob", &pb.Action_Resign{Resign: must(chain.TournamentMatches(t.Context(), cup, client.Paging{})).Rows[0].Act("bob")})
	tx := must(chain.Signer("bob").Sign(t.Context(), &pb.Action_Start{Start: &pb.Start{Game: "snake"}}))
	var pairs []string
	for name, value := range map[string]any{
		"$ENDED": ended.ID, "$RUNNING": running.ID, "$OPEN": open, "$SCORED": run.IDs[0], "$IMPORTED": imported.IDs[0], "$PROPOSAL": proposal.IDs[0],
		"$ATTEMPT": attempt, "$CUP": cup, "$HASH": won.Hash, "$HEIGHT": won.Height, "$SETTLED": won.Height + 1, "$TX": base64.StdEncoding.EncodeToString(tx),
	} {
		pairs = append(pairs, name, fmt.Sprint(value))
	}
	return strings.NewReplacer(pairs...)
}

const answeredReads = `info chain/get_info node health games previews/tictactoe previews/tetromino previews/snake
	txs/$HASH search/$HASH blocks?limit=2&before=$SETTLED blocks/$HEIGHT blocks/$SETTLED
	accounts?from=alice&limit=1 accounts/alice accounts/bob/inbox accounts/alice/inbox accounts/alice/runs?limit=5
	accounts/alice/standings accounts/alice/versus/bob
	boards/tictactoe?mode=classic&rules=1&moves=1+4+2+5+3 boards/tictactoe pairs/tictactoe/alice/bob?view=true
	plain-games?limit=1 matches?player=bob matches/$ENDED?view=true matches/$RUNNING records?player=alice&opponent=bob&game=tictactoe
	tournaments tournaments?player=bob&live=true&limit=1 tournaments?organiser=alice tournaments/$CUP tournaments/$CUP/results?from=1
	matches?tournament=$CUP records?tournament=$CUP&mode=classic&since=2020-01-01&until=2200-01-01T00:00:00Z
	challenges?start=a challenges?from=alice&to=bob challenges/$OPEN
	tickets/alice/tetromino?mode=classic runs/$SCORED runs/$IMPORTED attempts/$ATTEMPT?from=0 runs/$ATTEMPT
	scores/tetromino?player=alice&bots=false&offset=0 ratings/tictactoe?player=bob&field=people
	validators proposals proposals/$PROPOSAL row/account/alice row/account/nobody
	proofs?path=params&path=account/bob&from=1&seen=1 certificates/$ENDED certificates/$SCORED handovers headers/$HEIGHT history?from=$HEIGHT`

func TestTheServerIsAsOpenAPIDescribesIt(t *testing.T) {
	chain := nodetest.Start(t, game.Set{tictactoe.Game(), snake.Game(), tetromino.Game()}, "alice", "bob")
	c, names := newContract(t, chain), furnish(t, chain)

	for _, target := range strings.Fields(names.Replace(answeredReads)) {
		c.call(http.StatusOK, "/v1/"+target, "")
	}
	for target, want := range map[string]int{"records?utm_source=chat&t=1": http.StatusOK, "records?palyer=bob": http.StatusBadRequest, "stream?acount=bob": http.StatusBadRequest} {
		if status, answer := c.send("GET", "/v1/"+target, ""); status != want {
			t.Errorf("%s: status %d: %s", target, status, answer)
		}
	}
	c.call(http.StatusOK, "/v1/txs", names.Replace(`{"txs":["$TX","AAAA"]}`))
	for _, fields := range []string{`"games"`, `"matches","limit":1,"reverse":true`, `"games","json":false`, `"games","show_payer":true`} {
		c.call(http.StatusOK, "/v1/chain/get_table_rows", `{"code":"tictactoe","scope":"alice","table":`+fields+`}`)
	}
	for target, body := range map[string]string{"get_table_by_scope": `{"code":"tictactoe"}`, "get_abi": `{"account_name":"tictactoe"}`, "get_raw_abi": `{"account_name":"tictactoe"}`, "get_info": "{}"} {
		c.call(http.StatusOK, "/v1/chain/"+target, body)
	}
	c.call(http.StatusNotFound, "/v1/chain/get_table_rows", `{"code":"chess","scope":"alice","table":"games"}`)
	for _, target := range []string{"accounts/nobody", "previews/chess", "boards/chess", "boards/tictactoe?rules=4294967297"} {
		c.call(http.StatusNotFound, "/v1/"+target, "")
	}
	for _, target := range []string{"boards/tictactoe?moves=a1+a1", "boards/snake", "play"} {
		c.call(http.StatusBadRequest, "/v1/"+target, "")
	}
	c.talk("/v1/stream?account=alice&from=1", "Update", "Update")
	c.talk("/v1/play", `Opening {"game":"snake","mode":"fast","rules":1,"seed":"1","log":"Aw=="}`, "Description",
		`PlayRequest {"tick":4,"inputs":[{"tick":4,"input":2}]}`, "PlayReply", `PlayRequest {"tick":1}`, "Refusal")
	c.talk("/v1/play", `Opening {"game":"tetromino","rules":1,"seed":"1","log":"Aw==","replay":true}`, "Description", `PlayRequest {"tick":1}`, "PlayReply")

	for _, served := range api.Routes() {
		if !c.met[strings.Replace(served.Pattern, "...", "", 1)] {
			t.Errorf("%s is served: call it in this test", served.Pattern)
		}
	}
}
