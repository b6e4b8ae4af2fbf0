package fold

var gateKinds = []kind{}

type gateState struct{}
