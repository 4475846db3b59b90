package node

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// Ports that must stay free between starts come from under the ranges that systems
// give to outgoing connections.
const (
	firstFreePort = 20000
	freePorts     = 12000
)

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func withPort(address string, port int) string {
	host, _, _ := net.SplitHostPort(address)
	return net.JoinHostPort(host, strconv.Itoa(port))
}

func listen(address, wayOut string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s: %w; %s", address, failure.Err, wayOut)
	}
	return listener, err
}

// checkFree says why a node could not listen on an address.
func checkFree(address string) error {
	listener, err := listen(address, "choose another address as p2p.listen in config.toml")
	if err != nil {
		return err
	}
	return listener.Close()
}

// freeAddress returns the same host with a port that is free.
func freeAddress(address string) (free string, err error) {
	for range 100 {
		free = withPort(address, firstFreePort+rand.IntN(freePorts))
		if err = checkFree(free); err == nil {
			break
		}
	}
	return free, err
}

func listensEverywhere(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "" || net.ParseIP(host).IsUnspecified()
}

// localAddress is how this machine reaches a listener.
func localAddress(address string) string {
	if listensEverywhere(address) {
		return net.JoinHostPort("127.0.0.1", portOf(address))
	}
	return address
}

func localURL(address string) string { return "http://" + localAddress(address) }

// sharedURL is how another machine reaches a listener, or "" if none can.
func sharedURL(address string) string {
	if host, _, _ := net.SplitHostPort(address); net.ParseIP(host).IsLoopback() {
		return ""
	}
	if !listensEverywhere(address) {
		return "http://" + address
	}
	own, _ := net.InterfaceAddrs()
	for _, candidate := range own {
		if network, ok := candidate.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return "http://" + net.JoinHostPort(network.IP.String(), portOf(address))
		}
	}
	return ""
}
