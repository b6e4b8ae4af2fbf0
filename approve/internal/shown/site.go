package shown

import (
	"net/url"
	"strings"

	"example.com/assent/approve"
)

// A Site writes the links to the page.
type Site struct {
	// Page is the address of a page on a static host, or empty. Its links carry Key, the verifier's relay key.
	Page string
	Key  approve.Bytes
}

// PageOrigin is the origin of the page on a static host, or empty.
func (s Site) PageOrigin() string {
	page, err := url.Parse(s.Page)
	if err != nil || s.Page == "" {
		return ""
	}
	return page.Scheme + "://" + page.Host
}

// Link leads to a path such as /r/ID or /#decisions on the page at an origin. The secret may be empty.
func (s Site) Link(origin, path, secret string) string {
	link, separator := origin+path, "#"
	if s.Page != "" && origin == s.PageOrigin() {
		// A static host has one document, so everything goes in the fragment.
		place := strings.TrimLeft(strings.TrimPrefix(path, "/r/"), "/#")
		link, separator = strings.TrimSuffix(s.Page+"#"+s.Key.String()+"."+place, "."), "."
	}
	if secret == "" {
		return link
	}
	return link + separator + secret
}
