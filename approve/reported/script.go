package reported

// The limits on the scripts of one call.
const (
	MaxScripts     = 50
	MaxScriptsText = 256 << 10
)

// A Script is a file, or the part of one, that a command would run.
type Script struct {
	// File is the absolute path as the command spells it, and Real the path after links. Both are empty if it is not known.
	File  string `json:"file,omitempty"`
	Real  string `json:"real,omitempty"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty"`
	// Withheld says why there is no text.
	Withheld string `json:"withheld,omitempty"`
	// Digest changes when the script does. It is empty if the file cannot be read, and is never stored.
	Digest string `json:"digest,omitempty"`
	// Via lists the File of each script whose text led to this one.
	Via []string `json:"via,omitempty"`
	// Rewritten is set if the line writes the file before it runs it, and Unsure if it might.
	Rewritten bool `json:"rewritten,omitempty"`
	Unsure    bool `json:"unsure,omitempty"`
}
