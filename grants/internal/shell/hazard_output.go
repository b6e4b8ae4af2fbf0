package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

// outputHazards is for the compilers and converters, which write their result over whatever has its name.
func (c *Command) outputHazards() []Hazard {
	program, args := c.Program(), c.Words[1:]
	kind, names := Rewrites, convertedTo(program, args)
	if among(program, compilers) {
		// What is named like a program is the last build, and no compiler makes an edit.
		kind, names = Replaces, slices.DeleteFunc(optionValues(args, "-o"), func(name Word) bool {
			return among("x"+path.Ext(name.Text), "x x.o x.obj x.a x.so x.dylib x.dll x.exe x.out x.bin x.elf x.wasm x.test x.s x.i")
		})
	}
	return c.overwriting(kind, names)
}

const compilers = "go cc gcc g++ c++ clang clang++ rustc swiftc gfortran"

func (c *Command) overwriting(kind string, names []Word) []Hazard {
	h := Hazard{Kind: kind}
	for _, name := range names {
		if !name.Unknown && name.Text != "-" && !paths.IsDevice(name.Text) && (c.Dir != "" || path.IsAbs(name.Text)) {
			h.Args = append(h.Args, path.Clean(paths.Join(c.Dir, name.Text)))
		}
	}
	if h.Reach = h.Args; len(h.Args) == 0 {
		return nil
	}
	return []Hazard{h}
}

// convertedTo returns the files that a program is told to put its result in.
func convertedTo(program string, args []Word) []Word {
	has := func(word string) bool { return slices.Contains(args, Word{Text: word}) }
	switch {
	case program == "ffmpeg" && has("-y"): // it asks otherwise
		return lastFile(operands(args, "-i"))
	case among(program, "convert magick montage") && !has("identify"), among(program, "pdfunite sox qpdf weasyprint wkhtmltopdf"):
		if files := operands(args, ""); len(files) > 1 {
			return lastFile(files)
		}
	case program == "zip":
		files := operands(args, "-P -b -n")
		return files[:min(1, len(files))]
	case program == "sips" && hasOption(args, "zZcrfps", "") && !hasOption(args, "o", "--out"):
		return lastFile(operands(args, ""))
	case program == "openssl":
		return optionValues(args, "-out -keyout")
	case among(program, "sips cwebp dwebp pngquant gifsicle svgo rsvg-convert inkscape gs dot mmdc base64 iconv esbuild terser"):
		return lastFile(optionValues(args, "-o --out --output --outfile --export-filename -sOutputFile"))
	case program == "curl" && (hasOption(args, "", "--remote-name") || slices.ContainsFunc(args, func(arg Word) bool {
		return isOption(arg) && strings.Trim(arg.Text[1:], curlFlags) == "O"
	})):
		var names []Word
		for _, arg := range args {
			if address, _, _ := strings.Cut(arg.Text, "?"); strings.Contains(address, "://") {
				names = append(names, Word{Text: path.Base(address), Unknown: arg.Unknown})
			}
		}
		return lastFile(names)
	}
	return nil
}

// lastFile is the last of the words, if it is named like a file and not like a folder or an option's value.
func lastFile(words []Word) []Word {
	if last := len(words) - 1; last >= 0 && len(path.Ext(words[last].Text)) > 1 {
		return words[last:]
	}
	return nil
}

// Moves returns what mv takes away and where that goes. toNowhere is set if it goes to a device.
func (c *Command) Moves() (sources, targets []string, toNowhere bool) {
	if c.Program() != "mv" {
		return nil, nil, false
	}
	sources, targets = c.transfer()
	return sources, targets, paths.IsDevice(c.Words[len(c.Words)-1].Text)
}
