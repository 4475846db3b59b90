package trust_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/trust"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// A reader believes the validators of a genesis, and not the node that it asks.
func Example() {
	ctx := context.Background()
	chain, genesisFile, stop := startChain()
	defer stop()

	// Get the genesis by a way that you trust, and not from the node.
	root := trust.FromGenesis(must(node.ParseGenesis(genesisFile)))
	reader := trust.Reader{Node: chain, Root: root}
	rows, _, err := reader.Read(ctx, "account/validator", "account/nobody")
	if err != nil {
		panic(err)
	}
	fmt.Println(rows[0].(*pb.Account).Name, rows[1])

	// The same answer proves nothing to one who trusts other validators.
	root.Validators[0].Power++
	_, _, err = (&trust.Reader{Node: chain, Root: root}).Read(ctx, "account/validator")
	fmt.Println(errors.Is(err, trust.ErrUnproved))
	// Output:
	// validator <nil>
	// true
}

// startChain stands in for client.New("http://127.0.0.1:8888") and a genesis.json.
func startChain() (chain *client.Client, genesisFile []byte, stop func()) {
	home, config, genesis := node.Home(must(os.MkdirTemp("", "arcade"))), node.DefaultConfig(), machine.NewGenesis(games)
	config.SetPort(0)
	must(0, home.Prepare(config))
	must(0, home.AddValidator(&genesis))
	genesisFile = must(node.GenesisFile("example", genesis))
	must(0, home.SetGenesis(genesisFile))
	running := must(node.Start(home, config, games, io.Discard))
	return must(client.New(running.URL())), genesisFile, func() {
		must(0, running.Stop())
		must(0, os.RemoveAll(string(home)))
	}
}
