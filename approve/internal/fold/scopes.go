package fold

// No signing rule covers these kinds, so one owner is enough for each.

func (*Files) scopes(*State, *Entry) []string          { return nil }
func (*Exec) scopes(*State, *Entry) []string           { return nil }
func (*Create) scopes(*State, *Entry) []string         { return nil }
func (*Pipeline) scopes(*State, *Entry) []string       { return nil }
func (*ChannelAdd) scopes(*State, *Entry) []string     { return nil }
func (*ChannelRemove) scopes(*State, *Entry) []string  { return nil }
func (*ActivitySet) scopes(*State, *Entry) []string    { return nil }
func (*ActivityPrune) scopes(*State, *Entry) []string  { return nil }
func (*AuditSignature) scopes(*State, *Entry) []string { return nil }
func (*DecisionRules) scopes(*State, *Entry) []string  { return nil }

// Doing less is never held up by a rule.

func (*Revoke) scopes(*State, *Entry) []string { return nil }
func (*Stop) scopes(*State, *Entry) []string   { return nil }

// Records widen nothing, and each says for itself who may make it.

func (*Spend) scopes(*State, *Entry) []string         { return nil }
func (*Restore) scopes(*State, *Entry) []string       { return nil }
func (*teamProposal) scopes(*State, *Entry) []string  { return nil }
func (*DecisionOpen) scopes(*State, *Entry) []string  { return nil }
func (*DecisionStep) scopes(*State, *Entry) []string  { return nil }
func (*MemoryPropose) scopes(*State, *Entry) []string { return nil }
func (*MemoryAccept) scopes(*State, *Entry) []string  { return nil }
func (*MemoryRemove) scopes(*State, *Entry) []string  { return nil }
