package application_test

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/internal/fairshare"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// TestTranscripts plays testdata/transcripts through real ABCI calls. The lines are:
//
//	SIGNER ACTION FIELD=VALUE… [; ACTION …]  a transaction in a block of its own
//	                                         in a value, commas are spaces and slashes part a list
//	mempool SIGNER ACTION …                  only CheckTx
//	again                                    the last transaction once more
//	with FIELD=VALUE…                        defaults for the actions that follow
//	get PATH [BODY]                          abci_query
//	wait LENGTH | outage LENGTH              time passes, with or without wakes
//	blocks N                                 N blocks were made since the last such line
//	upgrade                                  where a chain that began at protocol 1 may vote for 2
//	at N: LINE                               only while the chain runs protocol N
//	end                                      skips the rest
//
// A line must succeed, unless it ends with "=> CODE". Each "| text" after that must
// be in its message or answer. A word that starts with ! spoils the transaction.
//
// Each is played under every protocol, and across each upgrade.
func TestTranscripts(t *testing.T) {
	// No transcript can bring these about: see the tests of the client, of the routes and of broken games.
	reached := map[pb.Code]bool{pb.Code_OUTCOME_UNKNOWN: true, pb.Code_INTERNAL: true, pb.Code_RULES_FAILED: true}
	reached[pb.Code(openChain(t).query("/v1/info", "").Code)] = true

	all, played := 0, 0
	for _, file := range must(filepath.Glob("testdata/transcripts/*.txt")) {
		for from := uint32(1); from <= machine.Protocol; from++ {
			for to := from; to <= min(from+1, machine.Protocol); to++ {
				all++
				t.Run(fmt.Sprintf("%s/%d-%d", filepath.Base(file), from, to), func(t *testing.T) {
					played++
					s := &transcript{testChain: newChainAt(t, from), upgrades: to > from, defaults: map[string]string{}}
					s.play(file, reached)
					if s.protocol() != to {
						t.Errorf("it ends at protocol %d: it needs a line that says upgrade", s.protocol())
					}
				})
			}
		}
	}
	for number, name := range pb.Code_name {
		if !reached[pb.Code(number)] && played == all {
			t.Errorf("no transcript reaches %s", name)
		}
	}
}

func (s *transcript) play(file string, reached map[pb.Code]bool) {
	for i, line := range strings.Split(string(must(os.ReadFile(file))), "\n") {
		line = strings.TrimPrefix(strings.TrimSpace(line), fmt.Sprintf("at %d: ", s.protocol()))
		if line == "end" {
			break
		}
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "at ") {
			continue
		}
		parts := strings.Split(line, " | ")
		command, want, refused := strings.Cut(parts[0], " => ")
		if !refused {
			want = "OK"
		}
		code, text := s.do(strings.Fields(command))
		reached[code] = true
		if code.String() != want {
			s.t.Fatalf("%s:%d: %s\ngot %s: %s", file, i+1, line, code, text)
		}
		for _, expected := range parts[1:] {
			if !strings.Contains(text, expected) {
				s.t.Fatalf("%s:%d: %s\n%s is not in: %s", file, i+1, line, expected, text)
			}
		}
	}
	before := s.entries()
	if s.reopen(); !maps.Equal(before, s.entries()) {
		s.t.Error("the rows and indexes differ after a restart")
	}
}

type transcript struct {
	*testChain
	upgrades bool
	defaults map[string]string
	last     []byte
	counted  int64
	// seed is that of the last run that was submitted.
	seed game.Seed
}

func (s *transcript) do(words []string) (pb.Code, string) {
	switch words[0] {
	case "with":
		s.defaults = fieldsOf(words[1:])
	case "upgrade":
		// The proposal takes an ID either way, so that the later ones are the same.
		s.voteOnUpgrade(s.upgrades)
	case "wait":
		s.wait(must(row.ParseDuration(words[1])))
	case "outage":
		s.now = s.now.Add(must(row.ParseDuration(words[1])))
		s.reopen()
	case "rates":
		s.rates.Account = fairshare.Rate{PerSecond: 1, Burst: must(strconv.Atoi(words[1]))}
		s.reopen()
	case "blocks":
		made := s.height - s.counted
		if s.counted = s.height; words[1] != "any" && words[1] != fmt.Sprint(made) {
			return -1, fmt.Sprint(made, " blocks")
		}
	case "get":
		answer := s.query(words[1], strings.Join(words[2:], " "))
		return pb.Code(answer.Code), answer.Log + string(answer.Value)
	case "mempool":
		answer := s.check(s.transaction(words[1:]))
		return pb.Code(answer.Code), answer.Log
	default:
		return s.execute(words)
	}
	return pb.Code_OK, ""
}

func (s *transcript) execute(words []string) (pb.Code, string) {
	txs := [][]byte{s.transaction(words)}
	if words[len(words)-1] == "!crowded" {
		// Two transactions that claim all the work, and fail without doing any.
		for range 2 {
			txs = append([][]byte{s.sign("carol", &pb.Action_Submit{Submit: &pb.Submit{Work: 246_900_000}})}, txs...)
		}
	}
	before := s.entries()
	result := s.block(txs...).TxResults[len(txs)-1]
	if result.Code != 0 && !maps.Equal(before, s.entries()) {
		return -1, "a refusal changed the state: " + result.Log
	}
	if result.Code == 0 && len(result.Events) == 0 {
		return -1, "an action had no event"
	}
	var receipt pb.Receipt
	must(0, receipt.Unmarshal(result.Data))
	return pb.Code(result.Code), fmt.Sprint(result.Log, "ids", receipt.Ids)
}

func (s *transcript) transaction(words []string) []byte {
	switch words[0] {
	case "again":
		return s.last
	case "wake":
		return pb.WakeTx(testChainID, s.height+must(strconv.ParseInt(words[1], 10, 64)))
	}
	text, spoiler, _ := strings.Cut(strings.Join(words[1:], " "), "!")
	var actions []pb.ActionKind
	for action := range strings.SplitSeq(text, ";") {
		if fields := strings.Fields(action); len(fields) > 0 {
			actions = append(actions, s.action(strings.Split(words[0], "@")[0], fields[0], fieldsOf(fields[1:])))
		}
	}
	body, key := s.body(words[0], actions...)
	spoiler, argument, _ := strings.Cut(spoiler, "=")
	switch spoiler {
	case "other-chain":
		body.ChainId = "another"
	case "format":
		body.Format++
	case "forged":
		key = keyNamed("mallory")
	case "expires":
		body.Expires = s.now.Add(must(time.ParseDuration(argument))).UnixMicro()
	case "nonce":
		body.Nonce = uint64(s.now.Add(must(time.ParseDuration(argument))).UnixMicro())
	case "repeat":
		body.Actions = slices.Repeat(body.Actions, must(strconv.Atoi(argument)))
	case "huge":
		body.Account = strings.Repeat("a", pb.MaxTxBytes)
	}
	s.last = pb.Sign(body, key)
	switch tx, _, _ := pb.DecodeTx(s.last); spoiler {
	case "reordered":
		s.last = append(must((&pb.Tx{Signature: tx.Signature}).Marshal()), must((&pb.Tx{Body: tx.Body}).Marshal())...)
	case "unknown-field":
		tx.Body = append(tx.Body, 0x78, 1)
		tx.Signature = ed25519.Sign(key, tx.SignBytes())
		s.last = must(tx.Marshal())
	case "truncated":
		s.last = s.last[:len(s.last)-1]
	}
	return s.last
}

func fieldsOf(words []string) map[string]string {
	fields := map[string]string{}
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		fields[name] = strings.ReplaceAll(value, ",", " ")
	}
	return fields
}

func (s *transcript) action(signer, name string, fields map[string]string) pb.ActionKind {
	action := new(pb.Action)
	message := reflect.ValueOf(action).Elem()
	if !s.set(message, name, "") {
		s.t.Fatalf("there is no action %s", name)
	}
	s.set(message, name+".by", signer)
	for field, value := range s.defaults {
		s.set(message, name+"."+field, value)
	}
	if submit := action.GetSubmit(); submit != nil {
		s.playRun(submit, fields)
	}
	for field, value := range fields {
		if !s.set(message, name+"."+field, value) {
			s.t.Fatalf("%s has no field %s", name, field)
		}
	}
	return action.Kind
}

// playRun lets the game's bot play ticks=N on the ticket=PLAYER, or on the same
// seed as before, or offline.
func (s *transcript) playRun(submit *pb.Submit, fields map[string]string) {
	mode := must(must(testGames.Find(submit.Game)).Run(submit.Mode))
	if player := fields["ticket"]; player == "" {
		s.seed = game.Seed{1}
	} else if player != "same" {
		var ticket row.Ticket
		must(0, json.Unmarshal(s.query("/v1/tickets/"+player+"/"+submit.Game+"?mode="+submit.Mode, "").Value, &ticket))
		s.seed = must(game.ParseSeed(ticket.Seed))
	}
	played, bot := mode.Record(s.seed), mode.Bot()
	for range must(strconv.Atoi(fields["ticks"])) {
		if !played.Over() {
			must(0, played.Step(bot(played.Run())))
		}
	}
	delete(fields, "ticket")
	delete(fields, "ticks")
	submit.Seed, submit.Inputs, submit.Score, submit.Work = s.seed[:], mode.Encode(played.Log()), played.Run().Score(), mode.Work(played.Log())
}

// set assigns a field by its dotted path in the schema, and makes what lies on the way.
func (s *transcript) set(message reflect.Value, path, text string) bool {
	name, rest, nested := strings.Cut(path, ".")
	field := fieldNamed(message, name)
	if !field.IsValid() {
		return false
	}
	if field.Kind() == reflect.Pointer {
		if field.IsNil() {
			field.Set(reflect.New(field.Type().Elem()))
		}
		return !nested || s.set(field.Elem(), rest, text)
	}
	length, notLength := row.ParseDuration(text)
	switch {
	case field.Kind() == reflect.String:
		field.SetString(text)
	case field.Kind() == reflect.Bool:
		field.SetBool(text == "true")
	case name == "public_key" && text != "short":
		field.SetBytes(publicKeyNamed(text))
	case field.Type() == reflect.TypeFor[[]string]():
		field.Set(reflect.ValueOf(strings.Split(text, "/")))
	case field.Kind() == reflect.Slice:
		field.SetBytes([]byte(text))
	case name == "expires" || name == "starts" || name == "ends":
		field.SetInt(s.now.Add(length).UnixMicro())
	case field.CanInt() && notLength == nil:
		field.SetInt(length.Microseconds())
	case field.CanInt():
		field.SetInt(must(strconv.ParseInt(text, 10, 64)))
	default:
		field.SetUint(must(strconv.ParseUint(text, 10, 64)))
	}
	return true
}

func fieldNamed(message reflect.Value, name string) reflect.Value {
	if oneof, ok := message.Addr().Interface().(interface{ XXX_OneofWrappers() []any }); ok {
		for _, wrapper := range oneof.XXX_OneofWrappers() {
			kind := reflect.TypeOf(wrapper).Elem()
			if fieldNamed(reflect.New(kind).Elem(), name).IsValid() {
				if message.Field(0).IsNil() {
					message.Field(0).Set(reflect.New(kind))
				}
				return message.Field(0).Elem().Elem().Field(0)
			}
		}
	}
	for i := range message.NumField() {
		if tag, _, _ := strings.Cut(message.Type().Field(i).Tag.Get("json"), ","); tag == name {
			return message.Field(i)
		}
	}
	return reflect.Value{}
}
