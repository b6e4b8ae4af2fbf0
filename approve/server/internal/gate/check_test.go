package gate

import (
	"reflect"
	"testing"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/gatekeeper"
)

// fill gives every field a value that is not zero. A number is 1, which as a status is Allowed.
func fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value)
			}
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	case kind == reflect.String:
		v.SetString("x")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	}
}

func TestNoFieldIsLostAtTheEdge(t *testing.T) {
	var check api.Check
	var verdict gatekeeper.Verdict
	fill(reflect.ValueOf(&check).Elem())
	fill(reflect.ValueOf(&verdict).Elem())
	check.Supplies = []string{api.WantsCall, api.WantsFacts}
	for _, converted := range []any{checkOf(check), verdictOf(verdict)} {
		for field, value := range reflect.ValueOf(converted).Fields() {
			if value.IsZero() && field.Name != "Request" {
				t.Errorf("%T.%s is not filled", converted, field.Name)
			}
		}
	}
}

func TestAnAllowedCheckIsConvertedWithoutAllocating(t *testing.T) {
	check, verdict := api.Check{Seat: "builder"}, gatekeeper.Verdict{Status: gatekeeper.Allowed}
	if count := testing.AllocsPerRun(10, func() {
		if checkOf(check).Seat != "builder" || verdictOf(verdict).Status != api.Allowed {
			t.Error("the conversion is wrong")
		}
	}); count > 0 {
		t.Errorf("it allocates %v times", count)
	}
}
