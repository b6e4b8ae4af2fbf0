package audit_test

import (
	"fmt"
	"log"
	"os"

	"example.com/assent/approve"
	"example.com/assent/approve/audit"
)

// The bundle is of format 1, which every later version must still check.
func ExampleVerify() {
	data, err := os.ReadFile("testdata/trust.json")
	if err != nil {
		log.Fatal(err)
	}
	trust, err := approve.ParseTrust(data)
	if err != nil {
		log.Fatal(err)
	}
	bundle, err := os.Open("testdata/format1.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	defer bundle.Close()

	report, err := audit.Verify(bundle, trust)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Head.Size, "entries and", report.Activity, "actions, countersigned by", report.Countersignature.By)
	// Output: 7 entries and 2 actions, countersigned by [Ada]
}
