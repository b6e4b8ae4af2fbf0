package grants

import "strconv"

// network tells of a seat's network. To close it is no mere narrowing, since the supervisor
// then acts for the seat with the owner's keys, and under presets fewer commands are asked about.
func (d *sentences) network(name string, before, after Seat) {
	var was Network
	switch {
	case after.Network == nil:
		if before.Network != nil {
			d.add(EffectWiden, "the network of %s is open again: it can reach every host, your own servers too", name)
		}
		return
	case before.Network != nil:
		was = *before.Network
	default:
		d.closedNetwork(name, after)
	}
	is := *after.Network
	atLocalhost := func(port uint16) string { return "localhost:" + strconv.Itoa(int(port)) }
	d.list(EffectWiden, without(is.Hosts, was.Hosts), "%s may now connect to %s", name)
	d.list(EffectWiden, mapEach(without(is.Ports, was.Ports), atLocalhost), "what %s serves can now be reached on this machine at %s", name)
	d.list(EffectNarrow, without(was.Hosts, is.Hosts), "no longer on the network list of %s: %s", name)
	d.list(EffectNarrow, mapEach(without(was.Ports, is.Ports), atLocalhost), "%s no longer serves %s to this machine", name)
}

func (d *sentences) closedNetwork(name string, s Seat) {
	reach, unknown := "the hosts on its network list", ""
	if len(s.Use) > 0 {
		reach = "its AI provider, its presets' package registries, its network list"
	}
	if len(s.Use) > 0 && s.Mode == ModePrompt {
		unknown = " Unknown commands then pass."
	}
	d.add(EffectWiden, "while sandboxed, %s reaches only %s, and hosts that you sign for later.%s Any of them can carry data out", name, reach, unknown)
	d.add(EffectWiden, "%s can use its Anthropic, OpenAI or Google key in your environment and read with your npm token; both stay outside the sandbox. "+
		"A sign-in or key in the agent program's own files is still inside", name)
}
