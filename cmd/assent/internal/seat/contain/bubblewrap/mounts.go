package bubblewrap

import "example.com/assent/cmd/assent/internal/seat/contain/pathrules"

// mounts makes a mount point of every rule, which is why its path cannot be renamed.
func mounts(plan pathrules.Plan) []string {
	var args []string
	for _, rule := range plan.Rules {
		args = append(args, mount(rule)...)
	}
	// Last, since the rules below a folder need to make their mount points in it.
	for _, rule := range plan.With(pathrules.Hidden) {
		if rule.IsFolder {
			args = append(args, "--remount-ro", rule.Path)
		}
	}
	return append(args, "--remount-ro", "/")
}

func mount(rule pathrules.Rule) []string {
	switch rule.Access {
	case pathrules.Readable:
		return []string{"--ro-bind", rule.Source, rule.Path}
	case pathrules.Writable:
		return []string{"--bind", rule.Source, rule.Path}
	case pathrules.CopyOnWrite:
		return []string{"--overlay-src", rule.Source, "--tmp-overlay", rule.Path}
	case pathrules.Link:
		return []string{"--symlink", rule.Source, rule.Path}
	case pathrules.Processes:
		return []string{"--proc", rule.Path}
	case pathrules.Devices:
		return []string{"--dev", rule.Path}
	case pathrules.Hidden:
		if !rule.IsFolder {
			return []string{"--ro-bind", "/dev/null", rule.Path}
		}
	}
	return []string{"--tmpfs", rule.Path} // which shows nothing of the machine
}
