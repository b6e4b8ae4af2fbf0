package fold

var projectKinds = []kind{}
