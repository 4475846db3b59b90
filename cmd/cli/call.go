package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/x/game"
)

// call is one run of the program.
type call struct {
	// ctx ends with Ctrl-C.
	ctx                   context.Context
	games                 game.Set
	stdin, stdout, stderr *os.File

	homeFlag, nodeFlag, asFlag, passphraseFile string
	json                                       bool
	trust                                      trustFlags

	// began is set once the command line has been understood.
	began      bool
	connection *client.Client
	secret     string
	// voter is nodeAccount, once the node has been asked.
	voter string
}

func (c *call) addGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&c.homeFlag, "home", "", "the `DIR` of config, keys and data ($ARCADE_HOME, else ~/.arcade)")
	flags.StringVar(&c.nodeFlag, "node", "", "the node's `URL` ($ARCADE_NODE, else the home's own node)")
	flags.StringVarP(&c.nodeFlag, "url", "u", "", "--node, as cleos spells it")
	_ = flags.MarkHidden("url")
	flags.StringVar(&c.asFlag, "as", "", "the `NAME` that signs ($ARCADE_AS, else the home's only account)")
	flags.StringVar(&c.passphraseFile, "passphrase-file", "", "a `FILE` with the keys' passphrase (else $ARCADE_PASSPHRASE, else a prompt)")
	flags.BoolVar(&c.json, "json", false, "print JSON alone, one object a line")
	_ = root.RegisterFlagCompletionFunc("as", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names, _ := c.ownAccounts()
		return names, cobra.ShellCompDirectiveNoFileComp
	})
}

func (c *call) home() node.Home {
	own, _ := os.UserHomeDir() // Without one, the working folder serves.
	dir := cmp.Or(c.homeFlag, os.Getenv("ARCADE_HOME"), "~/.arcade")
	// A shell does not expand the tilde in --home=~/x.
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(own, rest)
	}
	return node.Home(dir)
}

// checkHome refuses a home that could never hold anything. One that does not exist yet will do.
func (c *call) checkHome() error {
	if info, err := os.Stat(string(c.home())); err == nil && !info.IsDir() {
		return fmt.Errorf("the home %s is not a folder: choose another with --home or ARCADE_HOME", c.home())
	}
	return nil
}

// client returns the connection to the node, which it does not try yet.
func (c *call) client() (*client.Client, error) {
	if c.connection != nil {
		return c.connection, nil
	}
	if address := cmp.Or(c.nodeFlag, os.Getenv("ARCADE_NODE")); address != "" {
		connection, err := client.New(address)
		if err != nil {
			return nil, usageError{err}
		}
		c.connection = connection
		return connection, nil
	}
	home := c.home()
	if first := node.TestnetHome(string(home), 0); !home.HasConfig() && first.HasChain() {
		home = first // Whoever names a testnet's folder means that chain, and not one on the default port.
	}
	address, err := home.URL()
	if err != nil {
		return nil, err
	}
	if c.connection, err = client.New(address); err != nil {
		return nil, err
	}
	// Another chain may have taken the port since this home's node stopped.
	if genesis, err := home.Genesis(); err == nil {
		c.connection.PinChain(genesis.ChainID)
	}
	return c.connection, nil
}

// online is the RunE of a command that needs the node.
func (c *call) online(run func(node *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		connection, err := c.client()
		if err != nil {
			return err
		}
		return run(connection, args)
	}
}

// print writes a command's result: the value with --json, and else the text.
func (c *call) print(value any, format string, args ...any) error {
	if c.json {
		return c.printJSON(value)
	}
	return say(c.stdout, format, args...)
}

func (c *call) printJSON(value any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// warn writes to standard error.
func (c *call) warn(format string, args ...any) { _ = say(c.stderr, format, args...) }

// say writes a line without the control characters that a node could send.
func say(to io.Writer, format string, args ...any) error {
	_, err := fmt.Fprintln(to, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, strings.TrimRight(fmt.Sprintf(format, args...), "\n")))
	return err
}

// table lines up rows whose cells have tabs between.
func table(rows ...string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, strings.Join(rows, "\n")+"\n")
	_ = columns.Flush()
	var trimmed strings.Builder
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}
