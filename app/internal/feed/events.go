package feed

import (
	"slices"
	"strconv"
	"sync"

	abci "github.com/cometbft/cometbft/abci/types"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Block is a committed block's results.
type Block struct {
	Height   int64
	Hashes   [][32]byte
	Response *abci.ResponseFinalizeBlock

	sort    sync.Once
	byTopic map[Topic][]*pb.Event
}

// Topic selects events by at most one of its fields. The zero Topic selects all.
type Topic struct {
	Account string
	// ID is that of a challenge, a match, a run or a tournament. A tournament's includes all that is played in it.
	ID    uint64
	Lobby bool
}

// Events returns the block's events on a topic, in order. They are sorted once, so
// that a thousand watchers do not each read the whole block.
func (b *Block) Events(topic Topic) []*pb.Event {
	b.sort.Do(func() {
		b.byTopic = map[Topic][]*pb.Event{}
		events := FromABCI(b.Response.Events)
		for _, result := range b.Response.TxResults {
			events = append(events, FromABCI(result.Events)...)
		}
		for _, event := range events {
			topics := [...]Topic{{}, {Account: event.By}, {Account: event.Host}, {Account: event.Challenger}, {ID: event.Id}, {ID: event.Tournament}, {Lobby: inLobby(event)}}
			for i, t := range topics {
				if !slices.Contains(topics[:i], t) {
					b.byTopic[t] = append(b.byTopic[t], event)
				}
			}
		}
	})
	return b.byTopic[topic]
}

func inLobby(event *pb.Event) bool {
	switch event.Type {
	case "begin", "finish", "organise", "join", "leave", "direct", "stage":
		return true
	}
	return event.Host != "" && event.Challenger == ""
}

func idText(id uint64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatUint(id, 10)
}

// ToABCI puts events in CometBFT's form.
func ToABCI(events []*pb.Event) []abci.Event {
	converted := make([]abci.Event, len(events))
	for i, e := range events {
		attributes := make([]abci.EventAttribute, 0, 6)
		for _, field := range [...][2]string{{"by", e.By}, {"game", e.Game}, {"host", e.Host}, {"challenger", e.Challenger}, {"id", idText(e.Id)}, {"detail", e.Detail}, {"tournament", idText(e.Tournament)}} {
			if field[1] != "" {
				attributes = append(attributes, abci.EventAttribute{Key: field[0], Value: field[1], Index: true})
			}
		}
		converted[i] = abci.Event{Type: e.Type, Attributes: attributes}
	}
	return converted
}

// FromABCI undoes ToABCI.
func FromABCI(events []abci.Event) []*pb.Event {
	converted := make([]*pb.Event, len(events))
	for i, event := range events {
		e := &pb.Event{Type: event.Type}
		for _, attribute := range event.Attributes {
			switch attribute.Key {
			case "by":
				e.By = attribute.Value
			case "game":
				e.Game = attribute.Value
			case "host":
				e.Host = attribute.Value
			case "challenger":
				e.Challenger = attribute.Value
			case "id":
				e.Id, _ = strconv.ParseUint(attribute.Value, 10, 64)
			case "tournament":
				e.Tournament, _ = strconv.ParseUint(attribute.Value, 10, 64)
			case "detail":
				e.Detail = attribute.Value
			}
		}
		converted[i] = e
	}
	return converted
}
