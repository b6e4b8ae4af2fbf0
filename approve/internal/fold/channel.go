package fold

var channelKinds = []kind{}
