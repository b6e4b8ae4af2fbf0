package server

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// A stranger may start 10 requests at once, and then one a minute.
const (
	strangerBurst    = 10
	strangerInterval = time.Minute
	maxAddresses     = 10000
)

// limiter rations what callers without a credential can start.
type limiter struct {
	mu      sync.Mutex
	buckets map[netip.Prefix]*rate.Limiter
	turns   turns
}

// networkOf allows for one IPv6 customer holding a whole /64.
func networkOf(address string) netip.Prefix {
	ip, _ := netip.ParseAddr(address)
	ip = ip.Unmap()
	network, _ := ip.Prefix(min(ip.BitLen(), 64))
	return network
}

func (l *limiter) allow(address string) bool {
	network := networkOf(address)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets == nil || len(l.buckets) >= maxAddresses {
		l.buckets = map[netip.Prefix]*rate.Limiter{}
	}
	if l.buckets[network] == nil {
		l.buckets[network] = rate.NewLimiter(rate.Every(strangerInterval), strangerBurst)
	}
	return l.buckets[network].Allow()
}

func errTooOften(c echo.Context) error {
	c.Response().Header().Set("Retry-After", "60")
	return &api.Error{Status: http.StatusTooManyRequests, Reason: approve.Denied, Message: "this address has asked too often", Next: "Try again in a minute."}
}

func addressExtractor(proxies []netip.Prefix) echo.IPExtractor {
	if len(proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, p := range proxies {
		trust = append(trust, echo.TrustIPRange(&net.IPNet{IP: p.Masked().Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), p.Addr().BitLen())}))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
