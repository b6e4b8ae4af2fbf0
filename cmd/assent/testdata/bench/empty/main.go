// The yardstick for starting a process.
package main

func main() {}
