package machine

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	gogoproto "github.com/cosmos/gogoproto/proto"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func propose(change *pb.Change) pb.ActionKind { return &pb.Action_Propose{Propose: change} }

var (
	suspendBob      = propose(&pb.Change{Kind: &pb.Change_Suspend{Suspend: "bob"}})
	validatorsAlone = propose(&pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: pb.SignUp_VALIDATORS}})
	raiseTo2        = propose(&pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: 2}})
)

func TestReleasedSchemasNeverChange(t *testing.T) {
	for protocol, want := range map[int]string{
		1: "c6846dc20772f5149b1a8c81ab79d5a593e7e00ea717a075cfdb5f055f5d26d2",
		2: "0f54de3fa1146d83331cb8533db0f3ceba949cb4d39f6b7d35bca662711f56c6",
	} {
		data, _ := schemaFiles.ReadFile(fmt.Sprintf("schemas/protocol-%d.binpb", protocol))
		if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != want {
			t.Errorf("the schema of protocol %d hashes to %s", protocol, sum)
		}
	}
}

// The gate lets every field through under the newest protocol, so one that is added
// without a new protocol would split the chains that run this one.
func TestATransactionHasOnlyTheFieldsOfItsReleasedProtocol(t *testing.T) {
	if _, err := schemaFiles.Open(fmt.Sprintf("schemas/protocol-%d.binpb", Protocol)); err != nil {
		t.Skip("the newest protocol has not been released")
	}
	now, err := gogoproto.HybridResolver.FindDescriptorByName("arcade.v1.TxBody")
	if err != nil {
		t.Fatal(err)
	}
	released := fieldsUnder(releasedSchema(Protocol))
	for _, field := range fieldsUnder(now.(protoreflect.MessageDescriptor)) {
		if !slices.Contains(released, field) {
			t.Errorf("protocol %d was released without %s: raise Protocol", Protocol, field)
		}
	}
}

func fieldsUnder(message protoreflect.MessageDescriptor) (fields []string) {
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		fields = append(fields, fmt.Sprint(field.Cardinality(), " ", field.Kind(), " ", field.FullName(), " = ", field.Number()))
		if field.Message() != nil {
			fields = append(fields, fieldsUnder(field.Message())...)
		}
	}
	return fields
}

func TestRequiresSeesFieldsAndValues(t *testing.T) {
	for protocol, pins := range pinnedByProtocol {
		for _, pin := range pins {
			if got := Requires(pin.action); int(got) != protocol {
				t.Errorf("%T requires protocol %d", pin.action, got)
			}
		}
	}
	for _, action := range []pb.ActionKind{suspendBob, validatorsAlone} {
		if got := Requires(accept(1), action); got != 2 {
			t.Errorf("%v requires protocol %d", action, got)
		}
	}
}

func TestABlockRunsUnderTheProtocolThatItBeganWith(t *testing.T) {
	c := newTestChainAt(t, 1)
	id := c.must("alice", raiseTo2).Ids[0]
	nonce := uint64(c.now)
	ready := c.sign("alice", "alice", nonce, &pb.Action_Ready{Ready: &pb.Ready{Id: id}})
	newField, newValue := c.sign("alice", "alice", nonce+1, suspendBob), c.sign("alice", "alice", nonce+2, validatorsAlone)
	codes := func(outcome Outcome) (codes []pb.Code) {
		for _, result := range outcome.Results {
			codes = append(codes, pb.CodeOf(result.Refusal))
		}
		return codes
	}
	vote := c.block(ready, newField, newValue)
	if got := codes(vote); !vote.Upgraded || !slices.Equal(got, []pb.Code{pb.Code_OK, pb.Code_BAD_ENCODING, pb.Code_BAD_CHANGE}) {
		t.Fatalf("the block of the vote gives %v", got)
	}
	if got := codes(c.block(newField, newValue)); !slices.Equal(got, []pb.Code{pb.Code_OK, pb.Code_NONCE_USED}) {
		t.Fatalf("the next block gives %v", got)
	}
}

// FuzzGate holds the gate against another protobuf library that has only the old
// schema, and drops what it does not know as the first release does.
func FuzzGate(f *testing.F) {
	kinds := []pb.ActionKind{suspendBob, validatorsAlone, propose(&pb.Change{Kind: &pb.Change_Reinstate{}})}
	for _, pin := range pinnedWork {
		kinds = append(kinds, pin.action)
	}
	for _, kind := range kinds {
		for _, actions := range [][]pb.ActionKind{{kind}, {kind, suspendBob}, slices.Repeat([]pb.ActionKind{kind}, pb.MaxActions+1)} {
			f.Add(signedByAlice(actions...))
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		tx := Decode(raw)
		old := tx.Under(1)
		envelope, _, err := pb.DecodeTx(raw)
		if err != nil {
			if old != tx {
				t.Fatalf("the gate changes the refusal %v", err)
			}
			return
		}
		body := dynamicpb.NewMessage(olderSchemas()[0])
		if (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(envelope.Body, body) != nil {
			t.Skip("this library refuses a text that is not UTF-8")
		}
		if known := proto.Size(body) == len(envelope.Body); known != (old == tx) {
			t.Fatalf("protocol 1 knows every field: %v, but the gate gives %v", known, old.Refusal)
		} else if !known && (pb.CodeOf(old.Refusal) != pb.Code_BAD_ENCODING || old.Work != pinnedBaseWork(raw) || old.Signed()) {
			t.Fatalf("the gate gives %v and takes %d of work", old.Refusal, old.Work)
		}
	})
}
