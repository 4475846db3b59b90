// Package hostport handles the HOST:PORT addresses that a node listens on.
package hostport

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// A port that a home remembers is chosen below the ranges that systems use for outgoing
// connections. Otherwise some program could be using it when the node starts again.
const (
	firstFreePort = 20000
	freePorts     = 12000
)

// Port returns the port of an address, or "" if it has none.
func Port(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

// WithPort returns the same host with another port.
func WithPort(address string, port int) string {
	host, _, _ := net.SplitHostPort(address)
	return net.JoinHostPort(host, strconv.Itoa(port))
}

// Listen opens a port. Its error ends with wayOut, which tells the user what to do.
func Listen(address, wayOut string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s: %w; %s", address, failure.Err, wayOut)
	}
	return listener, err
}

// CheckFree says why a node could not listen on an address.
func CheckFree(address string) error {
	listener, err := Listen(address, "choose another address as p2p.listen in config.toml")
	if err != nil {
		return err
	}
	return listener.Close()
}

// Free returns the same host with a port that is free.
func Free(address string) (free string, err error) {
	for range 100 {
		free = WithPort(address, firstFreePort+rand.IntN(freePorts))
		if err = CheckFree(free); err == nil {
			break
		}
	}
	return free, err
}

// IsEverywhere reports whether an address stands for all of a machine's interfaces.
func IsEverywhere(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "" || net.ParseIP(host).IsUnspecified()
}

// Local is how this machine reaches a listener.
func Local(address string) string {
	if IsEverywhere(address) {
		return net.JoinHostPort("127.0.0.1", Port(address))
	}
	return address
}

// LocalURL is Local as the URL of an HTTP server.
func LocalURL(address string) string { return "http://" + Local(address) }

// SharedURL is how another machine reaches a listener, or "" if none can.
func SharedURL(address string) string {
	if host, _, _ := net.SplitHostPort(address); net.ParseIP(host).IsLoopback() {
		return ""
	}
	if !IsEverywhere(address) {
		return "http://" + address
	}
	own, _ := net.InterfaceAddrs()
	for _, candidate := range own {
		if network, ok := candidate.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return "http://" + net.JoinHostPort(network.IP.String(), Port(address))
		}
	}
	return ""
}
