package service

import (
	"os"
	"strings"
)

// carriedNames are what the verifier needs to dial out. A service manager starts it without the shell's variables.
var carriedNames = []string{
	"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR", "ASSENT_PUSH_CONTACT",
}

type variable struct{ name, value string }

func carriedVariables() (set []variable) {
	for _, name := range carriedNames {
		if value := os.Getenv(name); value != "" {
			set = append(set, variable{name, value})
		}
	}
	return set
}

func (v variable) holdsPassword() bool {
	return strings.HasSuffix(strings.ToUpper(v.name), "_PROXY") && strings.Contains(v.value, "@")
}
