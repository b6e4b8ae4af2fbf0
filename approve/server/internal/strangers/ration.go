// Package strangers keeps callers without a credential from crowding out the others. It can only delay a call or turn it away.
package strangers

import (
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A stranger may start 10 requests at once, and then one a minute.
const (
	Burst        = 10
	interval     = time.Minute
	maxAddresses = 10000
)

// A Ration bounds the requests that each address can start. The zero value is ready.
type Ration struct {
	mu      sync.Mutex
	buckets map[netip.Prefix]*rate.Limiter
}

// networkOf allows for one IPv6 customer holding a whole /64.
func networkOf(address string) netip.Prefix {
	ip, _ := netip.ParseAddr(address)
	ip = ip.Unmap()
	network, _ := ip.Prefix(min(ip.BitLen(), 64))
	return network
}

// Allow takes one from the address's ration, if any is left.
func (r *Ration) Allow(address string) bool {
	network := networkOf(address)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.buckets == nil || len(r.buckets) >= maxAddresses {
		r.buckets = map[netip.Prefix]*rate.Limiter{}
	}
	if r.buckets[network] == nil {
		r.buckets[network] = rate.NewLimiter(rate.Every(interval), Burst)
	}
	return r.buckets[network].Allow()
}
