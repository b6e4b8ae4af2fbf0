package memoryfiles

import (
	"fmt"

	"example.com/assent/approve/api"
	"example.com/assent/grants/memory"
)

// Brief returns what a seat is told when it starts, and a sentence for each reason to leave entries out.
func Brief(checkout string, known api.Memory) (brief memory.Brief, leftOut []string, err error) {
	edited, err := Edited(checkout, known.Entries)
	if err != nil {
		return brief, nil, err
	}
	reader := known.Reader
	if !reader.Seat {
		reader = memory.Member{Team: reader.Team, Seat: true}
	}
	brief = memory.NewBrief(known.Entries, reader, known.Limit, edited)
	for _, id := range brief.Edited {
		leftOut = append(leftOut, EditedAdvice(id)+".")
	}
	if len(brief.OverLimit) > 0 {
		leftOut = append(leftOut, fmt.Sprintf("The brief is limited to %d bytes, which leaves out %d of the entries.", known.Limit, len(brief.OverLimit)))
	}
	return brief, leftOut, nil
}

// EditedAdvice says what to do about an entry whose file was changed.
func EditedAdvice(id string) string {
	return fmt.Sprintf("%s/%.12s.txt is not what was accepted, so the entry is left out. `assent memory list --write` restores it", Folder, id)
}
