package github

import "testing"

func TestAnAddressAndItsRepositoryNameEachOther(t *testing.T) {
	for address, site := range map[string]Site{
		"https://ada.github.io/assent-page/": {Owner: "ada", Name: "assent-page"},
		"https://ada.github.io/":             {Owner: "ada", Name: "ada.github.io"},
	} {
		if site.Address() != address || RepositoryOf(address) != site.String() {
			t.Errorf("%s is at %s, and %s is from %s", site, site.Address(), address, RepositoryOf(address))
		}
	}
	own := Site{served: pages{URL: "http://ada.example/assent-page"}}.Address()
	if own != "https://ada.example/assent-page/" || RepositoryOf(own) != "" {
		t.Errorf("a domain of one's own gave %s, from %q", own, RepositoryOf(own))
	}
}
