package service

import (
	"context"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/setup/selfinstall"
)

// The system unit's account, state folder and program. The program is a copy
// that belongs to root: whoever could replace it would be the verifier.
const (
	SystemAccount = "assent"
	SystemHome    = "/var/lib/assent"
	SystemProgram = "/usr/local/bin/assent"
)

const unitName = "assent.service"

func systemdUserUnit(configDir, program, home string) Unit {
	homeLine := "Environment=" + quoteSystemd("ASSENT_HOME="+home) + "\n"
	return Unit{
		Path: filepath.Join(configDir, "systemd", "user", unitName),
		Text: `[Unit]
Description=Assent verifier

[Service]
` + execStart(program, nil) + homeLine + environmentLines(carriedVariables()) + `Restart=on-failure
RestartSec=2
UMask=0077

[Install]
WantedBy=default.target
`,
		homeLine: homeLine,
		mode:     0o600,
		probe:    []string{"systemctl", "--user", "show", "--property=Version"},
		enable:   [][]string{{"systemctl", "--user", "daemon-reload"}, {"systemctl", "--user", "enable", unitName}},
		start:    []string{"systemctl", "--user", "restart", unitName},
		disable:  []string{"systemctl", "--user", "disable", "--now", unitName},
		logs:     "`journalctl --user -u assent`",
	}
}

// SystemUnit runs `assent serve` with these flags under an account of its own.
func SystemUnit(serveFlags []string) Unit {
	const homeLine = "Environment=ASSENT_HOME=" + SystemHome + "\n"
	// Every account can read a system unit's environment.
	public := slices.DeleteFunc(carriedVariables(), variable.holdsPassword)
	return Unit{
		Path: "/etc/systemd/system/" + unitName,
		Text: `[Unit]
Description=Assent verifier
Wants=network-online.target
After=network-online.target

[Service]
` + execStart(SystemProgram, serveFlags) + homeLine + environmentLines(public) + `User=` + SystemAccount + `
StateDirectory=assent
StateDirectoryMode=0700
Restart=on-failure
RestartSec=2
UMask=0077
AmbientCapabilities=CAP_NET_BIND_SERVICE
CapabilityBoundingSet=CAP_NET_BIND_SERVICE
NoNewPrivileges=yes
ProtectSystem=strict
ProtectHome=yes
ProtectControlGroups=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
PrivateDevices=yes
PrivateTmp=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6
RestrictNamespaces=yes
LockPersonality=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service

[Install]
WantedBy=multi-user.target
`,
		homeLine: homeLine,
		mode:     0o644,
		probe:    []string{"systemctl", "show", "--property=Version"},
		enable:   [][]string{{"systemctl", "daemon-reload"}, {"systemctl", "enable", unitName}},
		start:    []string{"systemctl", "restart", unitName},
		disable:  []string{"systemctl", "disable", "--now", unitName},
		logs:     "`journalctl -u assent`",
	}
}

// InstallSystem copies the running program into place, adds the account, and
// installs and starts a [SystemUnit]. It takes root.
func InstallSystem(ctx context.Context, unit Unit) error {
	if err := unit.CheckManager(ctx); err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := selfinstall.Copy(program, SystemProgram); err != nil {
		return err
	}
	if err := createSystemAccount(ctx); err != nil {
		return err
	}
	if err := unit.Install(ctx); err != nil {
		return err
	}
	return unit.Start(ctx, answers(ctx, SystemHome))
}

func createSystemAccount(ctx context.Context) error {
	if _, err := user.Lookup(SystemAccount); err == nil {
		return nil
	}
	return run(ctx, "systemd-sysusers", "--inline", "u "+SystemAccount+` - "Assent verifier" `+SystemHome)
}

func execStart(program string, serveFlags []string) string {
	line := "ExecStart=" + quoteSystemd(program) + " serve"
	for _, flag := range serveFlags {
		// systemd expands variables in arguments, but not in the program's path.
		line += " " + quoteSystemd(strings.ReplaceAll(flag, "$", "$$"))
	}
	return line + "\n"
}

func environmentLines(variables []variable) (lines string) {
	for _, v := range variables {
		lines += "Environment=" + quoteSystemd(v.name+"="+v.value) + "\n"
	}
	return lines
}

// quoteSystemd relies on systemd reading the same escapes as Go writes.
func quoteSystemd(word string) string {
	return strconv.Quote(strings.ReplaceAll(word, "%", "%%"))
}
