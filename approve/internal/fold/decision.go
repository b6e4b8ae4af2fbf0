package fold

var decisionKinds = []kind{}

type decisionState struct{}
