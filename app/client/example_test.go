package client_test

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// Two players sign up and play on a node that runs in this process.
func Example() {
	ctx := context.Background()
	chain, stop := startChain()
	defer stop()
	alice, bob := signUp(chain, "alice"), signUp(chain, "bob")

	must(alice.Send(ctx, &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: "bob"}}))
	match := must(chain.Between(ctx, "tictactoe", "alice", "bob"))[0]
	must(alice.Send(ctx, match.Move("alice", "b2")))

	// A move names the position that it was chosen for, and this one is out of date.
	_, err := bob.Send(ctx, match.Move("bob", "a1"))
	fmt.Println(pb.CodeOf(err))

	match = must(chain.Between(ctx, "tictactoe", "alice", "bob"))[0]
	fmt.Println(match.Board, match.Turn)
	// Output:
	// STALE_REVISION
	// [0 0 0 0 1 0 0 0 0] bob
}

// A watcher that starts from a height sees everything since.
func ExampleClient_Watch() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	chain, stop := startChain()
	defer stop()
	alice, bob := signUp(chain, "alice"), signUp(chain, "bob")

	sent := must(alice.Send(ctx, &pb.Action_Challenge{Challenge: &pb.Invite{Game: "gomoku", To: "bob", Terms: &pb.Terms{Rated: true}}}))
	id := sent.IDs[0]
	must(bob.Send(ctx, &pb.Action_Accept{Accept: &pb.Answer{Id: id}}))
	must(bob.Send(ctx, &pb.Action_Resign{Resign: must(chain.Match(ctx, id)).Act("bob")}))

	for update, err := range chain.Watch(ctx, client.Topic{Match: id}, sent.Height) {
		if err != nil {
			continue // Watch connects again by itself, or ends.
		}
		for _, event := range update.Events {
			fmt.Println(event.Type)
			if event.Type == "finish" {
				fmt.Println(must(chain.Match(ctx, id)).Ratings)
				return
			}
		}
	}
	// Output:
	// challenge
	// accept
	// begin
	// clock
	// resign
	// finish
	// [{alice 1500 1662.212} {bob 1500 1337.788}]
}

func signUp(chain *client.Client, name string) *client.Signer {
	_, key, err := ed25519.GenerateKey(nil)
	signer := chain.Signer(name, must(key, err))
	must(signer.SignUp(context.Background()))
	return signer
}

// startChain stands in for client.New("http://127.0.0.1:8888").
func startChain() (chain *client.Client, stop func()) {
	home, config, genesis := node.Home(must(os.MkdirTemp("", "arcade"))), node.DefaultConfig(), machine.NewGenesis(games)
	config.SetPort(0)
	must(0, home.Prepare(config))
	must(0, home.AddValidator(&genesis))
	must(0, home.SetGenesis(must(node.GenesisFile("example", genesis))))
	running := must(node.Start(home, config, games, io.Discard))
	return must(client.New(running.URL())), func() {
		must(0, running.Stop())
		must(0, os.RemoveAll(string(home)))
	}
}
