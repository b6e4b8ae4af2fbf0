package registries

import (
	"slices"
	"testing"
)

func TestFiltersKeepAddressesAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		filter   Filter
		in, want string
		hadLogin bool
	}{
		{Pip, "\ufeff[global]\r\n# decoy\r\nindex_url: https://ada:de@coy@pypi.test/simple?token=decoy\r\nproxy = decoy\r\n  decoy\r\nextra-index-url =\r\n  https://decoy@b.test/\r\n[list]\r\nformat=decoy\r\n",
			"[global]\nindex_url: https://pypi.test/simple\nextra-index-url =\n\thttps://b.test/\n", true},
		{Pip, "[global]\ntimeout = 5\n", "", false},
		{Go, "GOPROXY=https://a:decoy@go.test,direct\nGOAUTH=decoy\nGOPRIVATE=corp.test/*", "GOPROXY=https://go.test,direct\nGOPRIVATE=corp.test/*\n", true},
		{Cargo, "[registries.corp]\nindex = 'sparse+https://crates.test/'\ntoken = 'decoy'\n[env]\nindex = 'decoy'\n[registry]\ntoken = 'decoy'\n",
			"[registries]\n[registries.corp]\nindex = 'sparse+https://crates.test/'\n", true},
		{UV, "publish-token = 'decoy'\n[[index]]\nurl = 'https://pypi.test/'\ndefault = true\n", "[[index]]\ndefault = true\nurl = 'https://pypi.test/'\n", false},
	} {
		if got, err := c.filter([]byte(c.in)); err != nil || got != (Carried{c.want, c.hadLogin}) {
			t.Errorf("%q gives %#v, %v", c.in, got, err)
		}
	}
	if _, err := Cargo([]byte("token = decoy")); err == nil {
		t.Error("a broken file is passed over in silence")
	}
}

func TestVariables(t *testing.T) {
	got := Variables([]string{"PIP_INDEX_URL=https://a:decoy@pypi.test", "CARGO_REGISTRIES_CORP_TOKEN=decoy", "UV_INDEX_CORP_PASSWORD=decoy"})
	if !slices.Equal(got, []Variable{{"PIP_INDEX_URL", "https://pypi.test"}}) {
		t.Errorf("got %v", got)
	}
}
