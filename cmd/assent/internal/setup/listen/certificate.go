package listen

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/crypto/acme/autocert"
)

func (s Settings) tlsConfig(home string, logger *slog.Logger) (*tls.Config, error) {
	host := originHost(s.URL)
	if s.TLSCert == "" {
		manager := &autocert.Manager{
			Prompt:     autocert.AcceptTOS,
			HostPolicy: autocert.HostWhitelist(host),
			Cache:      autocert.DirCache(filepath.Join(home, "verifier", "acme")),
		}
		config := manager.TLSConfig()
		config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			pair, err := manager.GetCertificate(hello)
			if err != nil && hello.ServerName == host {
				logger.Warn("no certificate; the name must lead to this machine's port 443", "name", host, "cause", err)
			}
			return pair, err
		}
		return config, nil
	}
	files := &certificateFiles{certPath: s.TLSCert, keyPath: s.TLSKey, logger: logger}
	if err := files.reload(); err != nil {
		return nil, err
	}
	// Only warnings: a proxy in front may expect another name, and the CLI's socket must still come up.
	if leaf := files.pair.Leaf; leaf.VerifyHostname(host) != nil {
		logger.Warn("the certificate is for another name; browsers refuse passkeys after a certificate warning", "wanted", host)
	} else if time.Now().After(leaf.NotAfter) {
		logger.Warn("the certificate has expired", "on", leaf.NotAfter.Format(time.DateOnly))
	}
	return &tls.Config{GetCertificate: files.current, MinVersion: tls.VersionTLS12}, nil
}

// certificateFiles serves whatever the files hold now, so a renewal needs no restart.
type certificateFiles struct {
	certPath, keyPath string
	logger            *slog.Logger

	mu    sync.Mutex
	stamp string
	pair  *tls.Certificate
}

func (c *certificateFiles) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Midway through a renewal the two files do not match.
	if err := c.reload(); err != nil {
		c.logger.Warn("keeping the earlier certificate", "cause", err)
	}
	return c.pair, nil
}

func (c *certificateFiles) reload() error {
	stamp := fileStamp(c.certPath) + fileStamp(c.keyPath)
	if stamp == c.stamp {
		return nil
	}
	c.stamp = stamp
	pair, err := loadKeyPair(c.certPath, c.keyPath)
	if err == nil {
		c.pair = pair
	}
	return err
}

func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.ModTime(), info.Size(), info.Mode())
}

func loadKeyPair(certPath, keyPath string) (*tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(certPath, keyPath)
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificate %s with the key %s: %w; put the files back, or name others with --tls-cert and --tls-key", certPath, keyPath, err)
	}
	return &pair, nil
}
