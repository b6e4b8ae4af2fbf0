package github

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/assent/cmd/assent/internal/lazy"
)

const (
	// DefaultRepository is not "assent", which a fork of this project would be called.
	DefaultRepository = "assent-page"
	// description marks a repository whose files may be replaced.
	description = "Assent's page for a phone"
)

var repositoryName = lazy.Regexp(`^([A-Za-z0-9][\w-]*)/(\w[\w.-]*)$`)

// A Site is a repository that holds nothing but the page, or is yet to be made.
type Site struct {
	Owner, Name string
	Exists      bool

	login, branch string
	// served is empty until Pages is turned on.
	served pages
}

type repository struct {
	Description   string
	DefaultBranch string `json:"default_branch"`
}

type pages struct {
	URL    string `json:"html_url"`
	Domain string `json:"cname"`
}

// Find looks at the repository OWNER/NAME, and changes nothing. It refuses one that holds something else.
func Find(ctx context.Context, login, fullName string) (Site, error) {
	parts := repositoryName().FindStringSubmatch(fullName)
	if parts == nil {
		return Site{}, fmt.Errorf("%q is not a repository's name, such as %s/%s", fullName, login, DefaultRepository)
	}
	site := Site{Owner: parts[1], Name: parts[2], login: login}
	var found repository
	switch err := site.call(ctx, "GET", "", nil, &found); {
	case errors.Is(err, errNotFound):
		return site, nil
	case err != nil:
		return Site{}, err
	case found.Description != description:
		return Site{}, fmt.Errorf("the repository %s exists, and its description is not %q, so it is left alone; name another with `assent page publish --repo`", site, description)
	}
	site.Exists, site.branch = true, found.DefaultBranch
	if err := site.call(ctx, "GET", "/pages", nil, &site.served); err != nil && !errors.Is(err, errNotFound) {
		return Site{}, err
	}
	return site, nil
}

// RepositoryOf names the repository behind an address under github.io, and is empty for any other.
func RepositoryOf(page string) string {
	owner, path, onGitHub := strings.Cut(strings.TrimPrefix(page, "https://"), ".github.io/")
	switch {
	case !onGitHub:
		return ""
	case path == "":
		return owner + "/" + owner + ".github.io"
	}
	return owner + "/" + strings.TrimSuffix(path, "/")
}

func (s Site) String() string { return s.Owner + "/" + s.Name }

// Address is where the page is served. Until it is, this is the usual place, which an account's own domain would change.
func (s Site) Address() string {
	host := strings.ToLower(s.Owner) + ".github.io"
	switch {
	case s.served.URL != "":
		// GitHub names http for a domain on which it does not enforce https.
		return strings.TrimSuffix(strings.Replace(s.served.URL, "http://", "https://", 1), "/") + "/"
	case strings.EqualFold(s.Name, host):
		return "https://" + host + "/"
	}
	return "https://" + host + "/" + s.Name + "/"
}

// Publish makes these the site's only files, and returns its address. After a failure it can be run again.
func (s Site) Publish(ctx context.Context, files map[string][]byte) (string, error) {
	if !s.Exists {
		if err := s.create(ctx); err != nil {
			return "", err
		}
	}
	// Without this file the site would lose its domain, and the passkeys their home.
	if s.served.Domain != "" {
		files = maps.Clone(files)
		files["CNAME"] = []byte(s.served.Domain)
	}
	if err := s.commit(ctx, files); err != nil {
		return "", err
	}
	if s.served.URL != "" {
		return s.Address(), nil
	}
	err := s.call(ctx, "POST", "/pages", object{"source": object{"branch": s.branch, "path": "/"}}, &s.served)
	// GitHub turns Pages on by itself for a repository named after the account's site.
	if err != nil && s.call(ctx, "GET", "/pages", nil, &s.served) != nil {
		return "", err
	}
	return s.Address(), nil
}

func (s *Site) create(ctx context.Context) error {
	path := "user/repos"
	if !strings.EqualFold(s.Owner, s.login) {
		path = "orgs/" + s.Owner + "/repos"
	}
	var made repository
	// The API takes no files into a repository without a first commit.
	err := call(ctx, "POST", path, object{"name": s.Name, "description": description, "private": false, "auto_init": true, "has_issues": false, "has_wiki": false}, &made)
	s.branch = made.DefaultBranch
	return err
}

type gitObject struct{ SHA string }

func (s Site) commit(ctx context.Context, files map[string][]byte) error {
	var head struct {
		SHA    string
		Commit struct{ Tree gitObject }
	}
	if err := s.call(ctx, "GET", "/commits/"+s.branch, nil, &head); err != nil {
		return err
	}
	tree, err := s.writeTree(ctx, files)
	if err != nil || tree == head.Commit.Tree {
		return err
	}
	var commit gitObject
	if err := s.call(ctx, "POST", "/git/commits", object{"message": "Publish Assent's page", "tree": tree.SHA, "parents": []string{head.SHA}}, &commit); err != nil {
		return err
	}
	return s.call(ctx, "PATCH", "/git/refs/heads/"+s.branch, object{"sha": commit.SHA}, nil)
}

// writeTree sends text within the tree itself, since a call for each file would meet GitHub's limit on writes.
func (s Site) writeTree(ctx context.Context, files map[string][]byte) (tree gitObject, err error) {
	var entries []object
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry := object{"path": name, "mode": "100644", "type": "blob"}
		if content := files[name]; len(content) > 0 && utf8.Valid(content) {
			entry["content"] = string(content)
		} else {
			var blob gitObject
			if err := s.call(ctx, "POST", "/git/blobs", object{"content": content, "encoding": "base64"}, &blob); err != nil {
				return tree, err
			}
			entry["sha"] = blob.SHA
		}
		entries = append(entries, entry)
	}
	err = s.call(ctx, "POST", "/git/trees", object{"tree": entries}, &tree)
	return tree, err
}

func (s Site) call(ctx context.Context, method, path string, in object, out any) error {
	return call(ctx, method, "repos/"+s.String()+path, in, out)
}
