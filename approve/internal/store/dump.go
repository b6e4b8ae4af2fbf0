package store

import "iter"

// Tables lists what a store keeps. Every store gives them the same columns in the same order,
// so that one can be copied into another.
var Tables = []string{"entries", "head", "attachments", "requests", "activity", "anchor", "outbox", "channels", "usage", "runs", "key_use", "reports"}

// A Dump gives the rows of each table as they were at one moment. A value is an int64, a []byte or nil.
type Dump func(table string) iter.Seq2[[]any, error]
