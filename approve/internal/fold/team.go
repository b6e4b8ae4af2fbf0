package fold

var teamKinds = []kind{}

type teamState struct{}
