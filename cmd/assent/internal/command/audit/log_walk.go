package audit

import (
	"context"
	"fmt"

	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
)

// logStart is the cursor before every line.
const logStart = "0.0"

// walkLog visits every line that matches, oldest first and a page at a time, and returns
// the cursor after them. It ignores the query's cursors and limit.
func walkLog(ctx context.Context, c *client.Client, q api.LogQuery, visit func([]api.LogLine)) (cursor string, err error) {
	q.Before, q.After, q.Limit = "", "", api.MaxLogLines
	page, err := c.Log(ctx, q)
	end := page.Newer
	if page.Older != "" && q.Since.IsZero() {
		page = api.LogPage{Newer: logStart}
	}
	// What is recent is found from the end.
	for err == nil && page.Older != "" {
		q.Before = page.Older
		page, err = c.Log(ctx, q)
	}
	for q.Before = ""; err == nil; page, err = c.Log(ctx, q) {
		if visit(page.Lines); !isBefore(page.Newer, end) || page.Newer == q.After {
			return page.Newer, nil
		}
		q.After = page.Newer
	}
	return "", err
}

// isBefore compares cursors, which count the records of two chains.
func isBefore(cursor, end string) bool {
	var entries, actions, endEntries, endActions int64
	_, err := fmt.Sscanf(cursor+" "+end, "%d.%d %d.%d", &entries, &actions, &endEntries, &endActions)
	return err == nil && (entries < endEntries || actions < endActions)
}
