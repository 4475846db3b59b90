package frozen

import (
	"maps"
	"reflect"
	"slices"

	"github.com/cosmos/gogoproto/proto"

	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/state"
)

// schemaUse says, of each field and each enum's value in the messages that it has been shown,
// whether any message has had it.
type schemaUse map[string]bool

func (u schemaUse) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(u)), func(name string) bool { return u[name] })
}

func (u schemaUse) note(name string, used bool) { u[name] = u[name] || used }

func (u schemaUse) add(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !value.IsNil() {
			u.add(value.Elem())
		}
	case reflect.Slice:
		for i := 0; value.Type().Elem().Kind() == reflect.Pointer && i < value.Len(); i++ {
			u.add(value.Index(i))
		}
	case reflect.Int32:
		for name, number := range proto.EnumValueMap("arcade.v1." + value.Type().Name()) {
			u.note(value.Type().Name()+"."+name, number == 0 || int64(number) == value.Int())
		}
	case reflect.Struct:
		if choice, ok := value.Addr().Interface().(interface{ XXX_OneofWrappers() []any }); ok {
			for _, wrapper := range choice.XXX_OneofWrappers() {
				kind := reflect.TypeOf(wrapper).Elem()
				u.note(kind.Name()+"."+kind.Field(0).Name, false)
			}
		}
		for field, part := range value.Fields() {
			u.note(value.Type().Name()+"."+field.Name, !part.IsZero())
			u.add(part)
		}
	}
}

// notingWriter keeps the last value that a block gives each row, so that what a refusal undid does not count.
type notingWriter struct {
	state.Writer
	rows map[string][]byte
}

func (w notingWriter) Set(key string, value []byte, kind state.Kind) {
	if kind != state.Derived {
		w.rows[key] = value
	}
	w.Writer.Set(key, value, kind)
}

func (u schemaUse) addRows(rows map[string][]byte) error {
	for key, value := range rows {
		if value == nil {
			continue
		}
		row, err := machine.DecodeRow(key, value)
		if err != nil {
			return err
		}
		u.add(reflect.ValueOf(row))
	}
	return nil
}
