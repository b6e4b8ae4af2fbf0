package grants

import (
	"fmt"
	"testing"
)

func TestAdmit(t *testing.T) {
	e := Envelope{Unattended: 3600, Actions: Limit{Day: 100, Run: 10}, Spend: Limit{Day: 5_000_000}}
	for _, c := range []struct {
		used Usage
		cost int64
		want string
	}{
		{Usage{Run: Count{Actions: 7}}, 0, "[] []"},
		{Usage{Run: Count{Actions: 8}}, 0, "[] [actions per run: 9 of 10]"},
		{Usage{Run: Count{Actions: 9}}, 0, "[] [actions per run: 10 of 10]"},
		{Usage{Run: Count{Actions: 10}}, 0, "[actions per run: 10 of 10] []"},
		{Usage{Day: Count{Actions: 100}}, 0, "[actions per day: 100 of 100] []"},
		{Usage{Unattended: 3250}, 0, "[] [time since an owner signed: 54 minutes of 1 hour]"},
		{Usage{Unattended: 3600}, 0, "[time since an owner signed: 1 hour of 1 hour] []"},
		{Usage{Day: Count{Spend: 4_000_000}}, 500_000, "[] [spend per day: 4.50 of 5.00]"},
		{Usage{Day: Count{Spend: 4_000_000}}, 1_000_001, "[spend per day: 4.00 of 5.00] []"},
		{Usage{Day: Count{Spend: 5_000_000}}, 0, "[spend per day: 5.00 of 5.00] []"},
	} {
		if got := fmt.Sprint(e.Admit(c.used, c.cost)); got != c.want {
			t.Errorf("%+v and %d more: got %s, want %s", c.used, c.cost, got, c.want)
		}
	}
	if got := e.Describe(Usage{})[3]; got != "spend per day: not measured (limit 5.00; no caller has reported a cost, and tokens do not count)" {
		t.Error(got)
	}
}
