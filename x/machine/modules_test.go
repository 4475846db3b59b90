package machine

import (
	"reflect"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestEveryActionHasOneDescriptor(t *testing.T) {
	for _, wrapper := range new(pb.Action).XXX_OneofWrappers() {
		kind := reflect.New(reflect.TypeOf(wrapper).Elem())
		message := kind.Elem().Field(0)
		message.Set(reflect.New(message.Type().Elem()))
		action, found := &pb.Action{Kind: kind.Interface().(pb.ActionKind)}, 0
		for _, module := range modules {
			for _, descriptor := range module.Actions {
				if descriptor.Describes(action) && descriptor.WorkOf(action) > 0 {
					found++
				}
			}
		}
		if found != 1 {
			t.Errorf("%T has %d descriptors with a work: give it one in its module's Describe", wrapper, found)
		}
	}
}

func TestNoTableOwnsTheRowsOfAnother(t *testing.T) {
	for _, module := range modules {
		for _, table := range module.Tables {
			prefix := reflect.ValueOf(table).Elem().FieldByName("Prefix").String()
			for _, others := range modules {
				for _, other := range others.Tables {
					if other != table && other.Owns(prefix) {
						t.Errorf("the prefix %q starts with that of %T", prefix, other)
					}
				}
			}
		}
	}
}
