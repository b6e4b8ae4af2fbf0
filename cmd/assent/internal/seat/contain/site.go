package contain

// A site is the machine and the seat that a sandbox is for. Its methods cannot add to the sandbox.
type site struct {
	Spec
	home string
}
