package fold

var pipelineKinds = []kind{}
