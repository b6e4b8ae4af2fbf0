package outside

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/push"
	"example.com/assent/cmd/assent/internal/tasks"
)

const (
	maxUnpacked = 1 << 30
	maxEntries  = 20_000
	defaultTag  = "latest"
)

func publishesToNpm(command []string) bool {
	return len(command) > 1 && filepath.Base(command[0]) == "npm" && command[1] == "publish"
}

// parsePublish reads the arguments of `npm publish`: what to pack, and the options, by name.
func parsePublish(args []string) (source string, options map[string]string, err error) {
	options = map[string]string{}
	for ; len(args) > 0; args = args[1:] {
		name, value, hasValue := strings.Cut(args[0], "=")
		switch {
		case name == "--tag" || name == "--access" || name == "--registry" || name == "--otp":
			if !hasValue {
				if args = args[1:]; len(args) == 0 {
					return "", nil, fmt.Errorf("%s needs a value", name)
				}
				value = args[0]
			}
			options[name[2:]] = value
		case args[0] == "--dry-run" || args[0] == "--ignore-scripts":
			options[name[2:]] = "true"
		case strings.HasPrefix(name, "-") || source != "":
			return "", nil, fmt.Errorf("%q cannot be bound; outside, npm publish takes one folder or packed file, --tag, --access, --registry, --otp and --dry-run", args[0])
		default:
			source = args[0]
		}
	}
	return cmp.Or(source, "."), options, nil
}

type manifest struct {
	name, version string
	publishConfig map[string]string
	files         []string
}

func (j *Job) preparePackage(ctx context.Context, seat Seat, request Request) error {
	_, options, err := parsePublish(request.Command[2:])
	if err != nil {
		return err
	}
	npm, err := findProgram(seat, "npm")
	if err != nil {
		return err
	}
	m, err := readPackage(request.Package)
	if err != nil {
		return fmt.Errorf("the package cannot be bound: %w", err)
	}
	for key, value := range m.publishConfig {
		if key != "access" && key != "tag" && key != "registry" {
			return fmt.Errorf("publishConfig.%s in package.json would change how npm runs; outside, only access, tag and registry may be set", key)
		}
		if given, ok := options[key]; ok && given != value {
			return fmt.Errorf("--%s and publishConfig.%s in package.json differ; keep one", key, key)
		}
		options[key] = value
	}
	// With a package.json here, npm looks no further up for a project's .npmrc.
	if err := errors.Join(os.WriteFile(filepath.Join(j.dir, "package.json"), []byte("{}"), 0o600),
		os.WriteFile(filepath.Join(j.dir, "package.tgz"), request.Package, 0o600)); err != nil {
		return err
	}
	if err := j.addOwnersOptions(ctx, npm, m.name, options); err != nil {
		return err
	}
	options["ignore-scripts"] = "true"
	args := []string{"publish", "./package.tgz", "--no-update-notifier"}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		args = append(args, "--"+name+"="+options[name])
	}
	j.fact("Package", "%s@%s", m.name, m.version)
	j.fact("Registry", "%s", push.WithoutLogin(options["registry"]))
	j.fact("Tag", "%s", cmp.Or(options["tag"], defaultTag))
	j.fact("Access", "%s", cmp.Or(options["access"], "not set, so the registry decides"))
	j.fact("Packed file", "%s", describe(request.Package))
	j.Texts = append(j.Texts, Fact{"Files in the package", strings.Join(m.files, "\n")})
	j.run(npm, args)
	return nil
}

// addOwnersOptions adds what the owner's npm settings say, for the package's scope too, so that what is shown is what is used.
func (j *Job) addOwnersOptions(ctx context.Context, npm, name string, options map[string]string) error {
	settings := [][2]string{{"registry", "registry"}, {"access", "access"}, {"tag", "tag"}}
	scope, _, scoped := strings.Cut(name, "/")
	if scoped {
		settings = slices.Insert(settings, 0, [2]string{"registry", scope + ":registry"})
	}
	for _, setting := range settings {
		option, key := setting[0], setting[1]
		if options[option] != "" {
			continue
		}
		// One at a time: `npm config list` silently leaves out an address that looks like a secret.
		cmd := exec.CommandContext(ctx, npm, "config", "get", key, "--no-update-notifier")
		cmd.Dir = j.dir
		out, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("npm does not tell its setting %s (%w); give --%s", key, err, option)
		}
		// Told "latest", npm would skip its checks for a prerelease or an older version.
		if value := strings.TrimSpace(string(out)); !slices.Contains([]string{"", "undefined", "null", defaultTag}, value) {
			options[option] = value
		}
	}
	if scoped {
		options[scope+":registry"] = options["registry"]
	}
	return nil
}

// readPackage lists a packed file and reads its one package.json.
func readPackage(packed []byte) (m manifest, err error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return m, err
	}
	var manifests [][]byte
	for archive := tar.NewReader(io.LimitReader(unzipped, maxUnpacked)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return m, err
		}
		if m.files = append(m.files, header.Name); len(m.files) > maxEntries {
			return m, fmt.Errorf("it has more than %d files", maxEntries)
		}
		// npm drops the first folder, whatever its name.
		if _, name, _ := strings.Cut(header.Name, "/"); strings.EqualFold(path.Clean("/"+name), "/package.json") {
			data, err := io.ReadAll(io.LimitReader(archive, 1<<20))
			if manifests = append(manifests, data); err != nil || len(manifests) > 1 {
				return m, errors.New("it must have exactly one readable package.json")
			}
		}
	}
	if len(manifests) == 0 {
		return m, errors.New("it has no package.json")
	}
	err = m.parse(manifests[0])
	return m, err
}

func (m *manifest) parse(data []byte) error {
	fields, err := tasks.PackageFields(data)
	if err != nil {
		return fmt.Errorf("package.json: %w", err)
	}
	if json.Unmarshal(fields["name"], &m.name) != nil || json.Unmarshal(fields["version"], &m.version) != nil {
		return errors.New("package.json needs a name and a version")
	}
	if strings.ContainsAny(m.name, "= ") || strings.Contains(m.name, "/") && !strings.HasPrefix(m.name, "@") {
		return fmt.Errorf("%q is not a package name", m.name)
	}
	if _, ok := fields["tag"]; ok {
		return errors.New(`"tag" in package.json would override --tag; remove it`)
	}
	if config, ok := fields["publishConfig"]; ok && json.Unmarshal(config, &m.publishConfig) != nil {
		return errors.New("outside, publishConfig in package.json may hold only access, tag and registry")
	}
	return nil
}
