package machine

import (
	"embed"
	"fmt"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// One schema serves every protocol, and only ever gains fields. An older release
// refuses a field that it does not know, so this program must do the same while the
// chain runs an older protocol. It tells by the schema that each one was released
// with, so a new field or action is gated without being listed anywhere. At a
// release, this writes the schema of its protocol:
//
//	buf build proto --exclude-source-info --as-file-descriptor-set -o x/machine/schemas/protocol-N.binpb
//
//go:embed schemas/*.binpb
var schemaFiles embed.FS

// olderSchemas returns the TxBody of each protocol before the newest, from 1.
var olderSchemas = sync.OnceValue(func() (schemas []protoreflect.MessageDescriptor) {
	for protocol := 1; protocol < Protocol; protocol++ {
		schemas = append(schemas, releasedSchema(protocol))
	}
	return schemas
})

func releasedSchema(protocol int) protoreflect.MessageDescriptor {
	data, err := schemaFiles.ReadFile(fmt.Sprintf("schemas/protocol-%d.binpb", protocol))
	chain.Must(err)
	set := new(descriptorpb.FileDescriptorSet)
	chain.Must(proto.Unmarshal(data, set))
	files, err := protodesc.NewFiles(set)
	chain.Must(err)
	body, err := files.FindDescriptorByName("arcade.v1.TxBody")
	chain.Must(err)
	return body.(protoreflect.MessageDescriptor)
}

// Under returns the transaction as a chain on the given protocol sees it. If it has a
// field from a later one, it is refused before anything else is looked at, and its
// actions take no work.
func (tx *Tx) Under(protocol uint32) *Tx {
	if tx.since <= protocol {
		return tx
	}
	refusal := pb.Code_BAD_ENCODING.Errorf("the transaction needs protocol %d, and this chain runs protocol %d", tx.since, protocol)
	return &Tx{Refusal: refusal, Work: tx.baseWork}
}

// Requires returns the lowest protocol under which a chain can perform the actions.
func Requires(actions ...pb.ActionKind) uint32 {
	var body pb.TxBody
	for _, kind := range actions {
		body.Actions = append(body.Actions, &pb.Action{Kind: kind})
	}
	encoded, err := body.Marshal()
	chain.Must(err)
	return firstProtocolOf(encoded, fieldsAndValues)
}

// scrutiny is how much of a message a schema must know. An older release decodes an
// enum's value that it does not know, and leaves the refusal to the action.
type scrutiny bool

const (
	fieldsOnly      scrutiny = false
	fieldsAndValues scrutiny = true
)

// firstProtocolOf returns the lowest protocol that knows a canonically encoded TxBody.
func firstProtocolOf(body []byte, depth scrutiny) uint32 {
	for i, schema := range olderSchemas() {
		if knows(schema, body, depth) {
			return uint32(i + 1)
		}
	}
	return Protocol
}

func knows(schema protoreflect.MessageDescriptor, message []byte, depth scrutiny) bool {
	var last protowire.Number
	for len(message) > 0 {
		number, wireType, tagLength := protowire.ConsumeTag(message)
		value := message[tagLength:]
		// A transaction can repeat one empty field 150,000 times, so that must be quick.
		if number == last && wireType == protowire.BytesType && value[0] == 0 {
			message = value[1:]
			continue
		}
		last = number
		switch field := schema.Fields().ByNumber(number); {
		case field == nil:
			return false
		case field.Kind() == protoreflect.MessageKind:
			if nested, _ := protowire.ConsumeBytes(value); !knows(field.Message(), nested, depth) {
				return false
			}
		case field.Kind() == protoreflect.EnumKind && depth == fieldsAndValues:
			if n, _ := protowire.ConsumeVarint(value); field.Enum().Values().ByNumber(protoreflect.EnumNumber(n)) == nil {
				return false
			}
		}
		message = value[protowire.ConsumeFieldValue(number, wireType, value):]
	}
	return true
}
