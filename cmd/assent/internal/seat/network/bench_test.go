package network_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/seat/network"
	"example.com/assent/grants"
)

type openDoor struct{}

func (openDoor) Admit(ctx context.Context, _ grants.Kind, _ string) (context.Context, func(), error) {
	return context.WithoutCancel(ctx), func() {}, nil
}

// BenchmarkDownload reports the rate of an HTTPS download through each proxy as a share of the direct rate. The target is 0.8.
func BenchmarkDownload(b *testing.B) {
	const size, rounds = 512 << 20, 7
	chunk := make([]byte, 1<<20)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(size))
		for range size / len(chunk) {
			_, _ = w.Write(chunk) // the client counts
		}
	}))
	defer server.Close()
	proxy := &network.Proxy{Door: openDoor{}, List: grants.Network{Hosts: []string{server.Listener.Addr().String()}}}
	web := httptest.NewServer(proxy.HTTP())
	defer web.Close()
	socks, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	defer socks.Close()
	go network.Each(socks, proxy.SOCKS(b.Context()))

	rate := func(through *url.URL) float64 {
		transport := server.Client().Transport.(*http.Transport).Clone()
		transport.Proxy, transport.DisableKeepAlives = http.ProxyURL(through), true
		began := time.Now()
		response, err := (&http.Client{Transport: transport}).Get(server.URL)
		if err != nil {
			b.Fatal(err)
		}
		defer response.Body.Close()
		if n, err := io.Copy(io.Discard, response.Body); n != size {
			b.Fatal(n, err)
		}
		return size / 1e6 / time.Since(began).Seconds()
	}
	figures := map[string][]float64{}
	for b.Loop() {
		for range rounds {
			direct := rate(nil)
			figures["direct-MB/s"] = append(figures["direct-MB/s"], direct)
			figures["connect/direct"] = append(figures["connect/direct"], rate(&url.URL{Scheme: "http", Host: web.Listener.Addr().String()})/direct)
			figures["socks/direct"] = append(figures["socks/direct"], rate(&url.URL{Scheme: "socks5", Host: socks.Addr().String()})/direct)
		}
	}
	for unit, all := range figures {
		b.ReportMetric(slices.Sorted(slices.Values(all))[len(all)/2], unit)
	}
}
