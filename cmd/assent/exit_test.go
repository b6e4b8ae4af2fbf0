package main

// The exit codes as they are promised, apart from the code that gives them.
const (
	exitYes     = 0
	exitFault   = 1
	exitUsage   = 2
	exitRefused = 3
	exitAsk     = 4
)
