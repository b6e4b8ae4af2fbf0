package service

import (
	"html"
	"path/filepath"
	"strconv"
)

const launchdLabel = "assent.verifier"

func launchAgent(userHome string, uid int, program, home string) Unit {
	path := filepath.Join(userHome, "Library", "LaunchAgents", launchdLabel+".plist")
	domain := "gui/" + strconv.Itoa(uid)
	homeLine := "<key>ASSENT_HOME</key>" + plistString(home)
	environment := homeLine
	for _, v := range carriedVariables() {
		environment += "<key>" + v.name + "</key>" + plistString(v.value)
	}
	return Unit{
		Path: path,
		Text: `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>` + plistString(launchdLabel) + `
  <key>ProgramArguments</key><array>` + plistString(program) + `<string>serve</string></array>
  <key>EnvironmentVariables</key><dict>` + environment + `</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardOutPath</key>` + plistString(LogPath(home)) + `
  <key>StandardErrorPath</key>` + plistString(LogPath(home)) + `
</dict>
</plist>
`,
		homeLine: homeLine,
		mode:     0o600,
		probe:    []string{"launchctl", "print", domain},
		enable:   [][]string{{"launchctl", "enable", domain + "/" + launchdLabel}},
		disable:  []string{"launchctl", "disable", domain + "/" + launchdLabel},
		// launchd reads the file only on bootstrap, and refuses that for a job it already has.
		unload: []string{"launchctl", "bootout", domain + "/" + launchdLabel},
		start:  []string{"launchctl", "bootstrap", domain, path},
		logs:   LogPath(home),
	}
}

func plistString(text string) string { return "<string>" + html.EscapeString(text) + "</string>" }
