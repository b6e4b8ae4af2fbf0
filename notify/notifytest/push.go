// Package notifytest runs receivers on loopback for tests of code that sends notifications.
package notifytest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// A PushService stands in for a push service and the browser behind it. It
// fails the test on any message that either of them would refuse.
type PushService struct {
	// Endpoint, Auth and P256dh are the subscription, as a browser gives it.
	Endpoint, Auth, P256dh string
	// Received has each accepted message, decrypted.
	Received <-chan []byte

	key       *ecdh.PrivateKey
	auth      []byte
	serverKey []byte
}

// StartPushService subscribes to the sender whose uncompressed P-256 public key is serverKey.
func StartPushService(t testing.TB, serverKey []byte) *PushService {
	t.Helper()
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	received := make(chan []byte, 100)
	p := &PushService{Received: received, key: key, auth: []byte(rand.Text()[:16]), serverKey: serverKey}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, err := p.receive(r)
		if err != nil {
			t.Errorf("push service: %v", err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		received <- text
		w.WriteHeader(http.StatusCreated)
	}))
	t.Cleanup(server.Close)
	p.Endpoint = server.URL + "/push/" + rand.Text()
	p.Auth = base64.RawURLEncoding.EncodeToString(p.auth)
	p.P256dh = base64.RawURLEncoding.EncodeToString(key.PublicKey().Bytes())
	return p
}

func (p *PushService) receive(r *http.Request) ([]byte, error) {
	if ttl, err := strconv.Atoi(r.Header.Get("TTL")); err != nil || ttl <= 0 {
		return nil, errors.New("without a TTL, a sleeping phone gets nothing")
	}
	if r.Header.Get("Content-Encoding") != "aes128gcm" {
		return nil, errors.New("the content encoding is not aes128gcm")
	}
	if err := p.checkToken(r.Header.Get("Authorization"), "http://"+r.Host); err != nil {
		return nil, fmt.Errorf("VAPID: %w", err)
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	return p.decrypt(body)
}

func (p *PushService) checkToken(header, origin string) error {
	token, key, _ := strings.Cut(strings.TrimPrefix(header, "vapid t="), ", k=")
	if key != base64.RawURLEncoding.EncodeToString(p.serverKey) {
		return errors.New("the key is not the one subscribed to")
	}
	claims := jwt.MapClaims{}
	_, err := jwt.ParseWithClaims(token, claims,
		func(*jwt.Token) (any, error) { return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), p.serverKey) },
		jwt.WithValidMethods([]string{"ES256"}), jwt.WithExpirationRequired())
	if err != nil {
		return err
	}
	if claims["aud"] != origin {
		return fmt.Errorf("aud is %v, not %s", claims["aud"], origin)
	}
	if expiry, _ := claims.GetExpirationTime(); time.Until(expiry.Time) > 24*time.Hour {
		return errors.New("the token lasts over a day")
	}
	contact, _ := claims.GetSubject()
	scheme, rest, _ := strings.Cut(contact, ":")
	if (scheme != "mailto" && scheme != "https") || strings.HasPrefix(rest, "mailto:") || strings.Contains(rest, "localhost") {
		return fmt.Errorf("sub %q is no address that Apple takes", contact)
	}
	return nil
}

// decrypt follows RFC 8291 and shares no code with the sender.
func (p *PushService) decrypt(body []byte) ([]byte, error) {
	if len(body) < 86 || len(body) > 4096 || body[20] != 65 {
		return nil, fmt.Errorf("a body of %d bytes has no header or is too large", len(body))
	}
	salt, recordSize, senderPoint, record := body[:16], binary.BigEndian.Uint32(body[16:]), body[21:86], body[86:]
	if len(record) > int(recordSize) {
		return nil, errors.New("the message is more than one record")
	}
	sender, err := ecdh.P256().NewPublicKey(senderPoint)
	if err != nil {
		return nil, err
	}
	shared, err := p.key.ECDH(sender)
	if err != nil {
		return nil, err
	}
	material := derive(shared, p.auth, "WebPush: info\x00"+string(p.key.PublicKey().Bytes())+string(senderPoint), 32)
	block, err := aes.NewCipher(derive(material, salt, "Content-Encoding: aes128gcm\x00", 16))
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	padded, err := gcm.Open(nil, derive(material, salt, "Content-Encoding: nonce\x00", 12), record, nil)
	if err != nil {
		return nil, err
	}
	text, last := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
	if !last {
		return nil, errors.New("the record lacks its delimiter")
	}
	return text, nil
}

func derive(secret, salt []byte, info string, length int) []byte {
	key, err := hkdf.Key(sha256.New, secret, salt, info, length)
	if err != nil {
		panic(err) // only for lengths far above ours
	}
	return key
}
