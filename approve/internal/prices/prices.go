// Package prices turns tokens into money, by a dated table that the owner can override.
package prices

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strings"
	"sync"

	"example.com/assent/approve/reported"
	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Date is when the built-in prices were taken.
	Date = "2026-12-29"
	// File, in the verifier's folder, holds the owner's prices.
	File = "prices.yaml"

	maxFile  = 64 << 10
	maxPrice = 100_000
)

//go:embed prices.yaml
var builtInFile []byte

// A price is in dollars for a million tokens, and so in millionths for one.
// What is left out of the cache's prices is the price of input.
type price struct {
	Input          *float64 `yaml:"input"`
	Output         *float64 `yaml:"output"`
	CacheRead      *float64 `yaml:"cache_read"`
	CacheWrite     *float64 `yaml:"cache_write"`
	CacheWriteHour *float64 `yaml:"cache_write_hour"`
}

// A Table has prices by the model's name in small letters.
type Table map[string]price

// BuiltIn returns the table that comes with Assent, which must not be altered.
var BuiltIn = sync.OnceValue(func() Table {
	table, err := Table{}.With(builtInFile)
	if err != nil {
		panic(err)
	}
	return table
})

// With returns the table with the prices of a file laid over it.
func (t Table) With(file []byte) (Table, error) {
	if len(file) > maxFile {
		return nil, fmt.Errorf("it is larger than %d KiB", maxFile>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	if err != nil {
		return nil, err
	}
	var own Table
	if err := yaml.UnmarshalWithOptions(text, &own, yaml.Strict()); err != nil {
		return nil, fmt.Errorf("%s", yaml.FormatError(err, false, false))
	}
	joined := maps.Clone(t)
	for model, p := range own {
		if p.Input == nil || p.Output == nil {
			return nil, fmt.Errorf("%s needs a price for input and one for output", model)
		}
		p.CacheRead, p.CacheWrite = cmp.Or(p.CacheRead, p.Input), cmp.Or(p.CacheWrite, p.Input)
		p.CacheWriteHour = cmp.Or(p.CacheWriteHour, p.CacheWrite)
		for _, each := range []float64{*p.Input, *p.Output, *p.CacheRead, *p.CacheWrite, *p.CacheWriteHour} {
			if math.IsNaN(each) || each < 0 || each > maxPrice {
				return nil, fmt.Errorf("a price of %s is not between 0 and %d", model, maxPrice)
			}
		}
		joined[strings.ToLower(model)] = p
	}
	return joined, nil
}

var releaseDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-@](\d{8}|\d{4}-\d\d-\d\d)$`) })

// Cost is in millionths of a dollar. A model is known by its whole name, with or
// without the date of its release: a name that is merely alike would be a guess.
func (t Table) Cost(model string, used reported.Tokens) (cost int64, known bool) {
	model = strings.ToLower(model)
	p, known := t[model]
	if !known {
		if p, known = t[releaseDate().ReplaceAllString(model, "")]; !known {
			return 0, false
		}
	}
	at := func(each *float64, tokens int64) float64 { return *each * float64(tokens) }
	return int64(math.Round(min(reported.MaxCost, at(p.Input, used.Input)+at(p.Output, used.Output+used.Thinking)+at(p.CacheRead, used.CacheRead)+
		at(p.CacheWrite, used.CacheWrite-used.CacheWriteHour)+at(p.CacheWriteHour, used.CacheWriteHour)))), true
}
