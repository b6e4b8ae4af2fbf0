package outside

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/seattest"
)

func TestAFailedFetchQuotesNoTokenOfTheOwnersAddress(t *testing.T) {
	seat, folder := newSeat(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	for i, form := range []string{"http://opensesame@%s/", "http://me:opensesame@%s/", "http://me:x@%s/t/opensesame/"} {
		short := fmt.Sprintf("work%d:", i)
		seattest.Shell(t, folder, fmt.Sprintf("git config --global 'url.%s.insteadOf' %s", fmt.Sprintf(form, host), short))
		for _, wants := range [][]string{nil, {strings.Repeat("a", 40)}} {
			var said strings.Builder
			err := Download(t.Context(), seat, short+"shop.git", wants, io.Discard, &said)
			if err == nil || strings.Contains(said.String()+err.Error(), "opensesame") || !strings.Contains(said.String(), host) {
				t.Errorf("%s: %v, %q; want a failure that names the host and no token", form, err, said.String())
			}
		}
	}
}

func TestAComplaintHidesATokenThatIsSplitOrCut(t *testing.T) {
	var said complaint
	for _, part := range []string{"fatal: 'https://open", "sesame@git.example/shop?k=opensesame': no\n", "https://opensesame", strings.Repeat("x", maxComplaint), "@git.example\n"} {
		fmt.Fprint(&said, part)
	}
	if got, want := said.String(), "fatal: 'https://git.example/…': no\nThe rest of git's message is left out.\n"; got != want {
		t.Errorf("got %.200q, want %q", got, want)
	}
}

func TestAFailedPushQuotesNoTokenOfTheOwnersAddress(t *testing.T) {
	seat, folder := newSeat(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, password, sent := r.BasicAuth(); sent {
			http.Error(w, "no access for "+name+" with "+password, http.StatusForbidden)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	for i, form := range []string{"http://opensesame@%s/", "http://me:opensesame@%s/", "http://opensesame:x-oauth-basic@%s/", "http://me:x@%s/t/opensesame/"} {
		short := fmt.Sprintf("work%d:", i)
		seattest.Shell(t, folder, fmt.Sprintf("git config --global 'url.%s.insteadOf' %s", fmt.Sprintf(form, host), short))
		job, err := Prepare(t.Context(), seat, Request{Command: []string{"git", "push", "--porcelain", short + "shop.git", "main"}, GitDir: seat.Repository.GitDir})
		seattest.Must(t, err)
		var said strings.Builder
		if err := job.Run(job.Command(t.Context()), &said, &said); err == nil || strings.Contains(said.String(), "opensesame") || !strings.Contains(said.String(), host) {
			t.Errorf("%s: %v, %q; want a failure that names the host and no token", form, err, said.String())
		}
		job.Close()
	}
}

func TestAGoodPushKeepsTheLinkToAPullRequest(t *testing.T) {
	said := complaint{keepsPaths: true, text: []byte("remote: https://git.example/shop/pull/new/fix\nTo https://me:pw@git.example/shop.git\n")}
	if got, want := said.String(), "remote: https://git.example/shop/pull/new/fix\nTo https://git.example/shop.git\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
