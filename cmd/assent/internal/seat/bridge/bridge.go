// Package bridge hands sockets out of a sandbox that has a network of its own.
//
// A socket stays in the network in which it was made. So the sandbox's first process
// makes them and passes them on, and the supervisor moves every byte itself.
package bridge

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"time"
)

// dialTime bounds the wait for a server inside whose queue is full.
const dialTime = 2 * time.Second

// A Bridge is the supervisor's end.
type Bridge struct {
	// Inner is the sandbox's end. Close it once the sandbox has inherited it.
	Inner *os.File
	// Ports are those to listen on, inside.
	Ports []uint16

	mu   sync.Mutex
	conn *net.UnixConn
}

// New returns a bridge to a sandbox that is about to start.
func New(ports []uint16) (*Bridge, error) {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	b := &Bridge{Inner: os.NewFile(uintptr(pair[1]), "bridge"), Ports: ports}
	if b.conn, err = asConn(os.NewFile(uintptr(pair[0]), "bridge")); err != nil {
		b.Inner.Close()
		return nil, err
	}
	return b, nil
}

// Close closes both ends.
func (b *Bridge) Close() {
	b.Inner.Close()
	b.conn.Close()
}

// Accept returns the listener for the next of Ports. Call it for each of them before any Dial.
func (b *Bridge) Accept() (net.Listener, error) {
	file, err := b.receive()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

// Dial connects to a port of the sandbox's localhost.
func (b *Bridge) Dial(port uint16) (net.Conn, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, err := b.conn.Write(binary.BigEndian.AppendUint16(nil, port)); err != nil {
		return nil, err
	}
	file, err := b.receive()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileConn(file)
}

func (b *Bridge) receive() (*os.File, error) {
	control := make([]byte, syscall.CmsgSpace(4))
	_, size, _, _, err := b.conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	if messages, _ := syscall.ParseSocketControlMessage(control[:size]); len(messages) == 1 {
		if fds, _ := syscall.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return os.NewFile(uintptr(fds[0]), "socket"), nil
		}
	}
	return nil, errors.New("nothing answers there in the sandbox")
}

// Open is the sandbox's part. It hands out a listener for each port, and then answers [Bridge.Dial] in the background.
func Open(inner *os.File, ports []uint16) error {
	conn, err := asConn(inner)
	if err != nil {
		return err
	}
	for _, port := range ports {
		listener, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), port)))
		if err == nil {
			err = errors.Join(send(conn, listener), listener.Close())
		}
		if err != nil {
			return fmt.Errorf("cannot open port %d in the sandbox: %w", port, err)
		}
	}
	go func() {
		for asked := make([]byte, 2); ; {
			if _, err := conn.Read(asked); err != nil || dialFor(conn, binary.BigEndian.Uint16(asked)) != nil {
				return
			}
		}
	}()
	return nil
}

// dialFor tries both addresses, since a server that listens on "localhost" may have taken either.
func dialFor(supervisor *net.UnixConn, port uint16) error {
	for _, ip := range []string{"127.0.0.1", "::1"} {
		if conn, err := net.DialTimeout("tcp", netip.AddrPortFrom(netip.MustParseAddr(ip), port).String(), dialTime); err == nil {
			return errors.Join(send(supervisor, conn.(*net.TCPConn)), conn.Close())
		}
	}
	_, err := supervisor.Write([]byte{0})
	return err
}

func send(to *net.UnixConn, socket syscall.Conn) error {
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	failed := raw.Control(func(fd uintptr) { _, _, err = to.WriteMsgUnix([]byte{0}, syscall.UnixRights(int(fd)), nil) })
	return errors.Join(failed, err)
}

func asConn(file *os.File) (*net.UnixConn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}
