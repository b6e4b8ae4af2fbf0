package relay

import (
	"context"
	"slices"
)

// maxPages is how many browsers of each class are followed. The one that wrote longest ago gives way.
const maxPages = 32

// pages knows the newest letter of each browser. Only that one is followed.
type pages struct {
	byClass [owners + 1][]page
}

type page struct {
	reply string
	order int64
	end   context.CancelFunc
}

// arrive reports whether a letter is its browser's newest. If so, the context ends when it no longer is.
func (p *pages) arrive(ctx context.Context, reply string, order int64, from sender) (context.Context, bool) {
	for class, known := range p.byClass {
		if i := slices.IndexFunc(known, func(each page) bool { return each.reply == reply }); i >= 0 {
			if order <= known[i].order {
				return ctx, false
			}
			known[i].end()
			p.byClass[class] = slices.Delete(known, i, i+1)
		}
	}
	known := p.byClass[from.class]
	if len(known) == maxPages {
		known[0].end()
		known = known[1:]
	}
	ctx, end := context.WithCancel(ctx)
	known = append(known, page{reply, order, end})
	p.byClass[from.class] = known
	return ctx, true
}
