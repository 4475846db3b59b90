package home

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmtjson "github.com/cometbft/cometbft/libs/json"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/internal/field"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// ParseGenesis reads and checks the text of a genesis.json.
func ParseGenesis(text []byte) (*cmttypes.GenesisDoc, error) {
	doc := new(cmttypes.GenesisDoc)
	if err := field.ReadJSON(text, doc, cmtjson.Unmarshal); err != nil {
		return nil, err
	}
	for _, check := range []func(*cmttypes.GenesisDoc) error{checkChain, checkAppState, checkValidators, (*cmttypes.GenesisDoc).ValidateAndComplete} {
		if err := check(doc); err != nil {
			return nil, field.InJSON(text, err)
		}
	}
	return doc, nil
}

// BlameGenesis puts the file and the line before the reason why a home's genesis starts no chain.
func BlameGenesis(h Home, err error) error {
	text, _ := h.read(genesisFile) // It is only for the line.
	return h.blame(genesisFile, field.InJSON(text, err))
}

// checkChain comes before CometBFT's own checks, whose words name no field of the file.
func checkChain(doc *cmttypes.GenesisDoc) error {
	switch {
	case doc.GenesisTime.IsZero():
		// CometBFT would fill in the present, which differs from node to node.
		return errors.New("genesis_time is missing")
	case doc.ChainID == "":
		return errors.New("chain_id is missing")
	case len(doc.ChainID) > cmttypes.MaxChainIDLen:
		return fmt.Errorf("chain_id has at most %d characters", cmttypes.MaxChainIDLen)
	case doc.InitialHeight < 0:
		return errors.New("initial_height cannot be negative")
	case doc.ConsensusParams == nil:
		return nil
	}
	err := doc.ConsensusParams.ValidateBasic()
	if err == nil {
		return nil
	}
	why := goName.ReplaceAllStringFunc(err.Error(), func(name string) string {
		return strings.ToLower(wordStart.ReplaceAllString(strings.TrimPrefix(name, "params."), "${1}_$2"))
	})
	if strings.HasPrefix(why, "len(") {
		why = "validator.pub_key_types is empty"
	}
	return errors.New("consensus_params." + why)
}

var (
	// goName is a parameter as CometBFT names it, such as block.MaxBytes.
	goName    = regexp.MustCompile(`(?:\w+\.)+[A-Z]\w+`)
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
)

func checkAppState(doc *cmttypes.GenesisDoc) error {
	if len(doc.AppState) == 0 {
		return errors.New("app_state is missing")
	}
	genesis, err := machine.ParseGenesis(doc.AppState)
	if errors.Unwrap(err) != nil { // Only the decoder's own errors are wrapped.
		return field.BlameJSON("app_state", doc.AppState, reflect.TypeOf(genesis), field.StrictJSON)
	} else if err != nil {
		return err
	}
	if _, known := pb.SignUp_value[strings.ToUpper(genesis.SignUp)]; !known {
		return fmt.Errorf(`app_state.sign_up is "anyone", "invited" or "validators", not %.40q`, genesis.SignUp)
	}
	for i, account := range genesis.Accounts {
		if err := checkPublicKey(account.Key); err != nil {
			return fmt.Errorf("app_state.accounts[%d].key: %w", i, err)
		}
	}
	return nil
}

// checkPublicKey points to the character at fault, since a letter O looks like a zero.
func checkPublicKey(key string) error {
	_, err := pb.ParsePublicKey(key)
	if err == nil {
		return nil
	}
	for i, c := range []rune(strings.TrimSpace(key)) {
		if !strings.ContainsRune("0123456789abcdefABCDEF", c) {
			return fmt.Errorf("%s: character %d is %q", err.Error(), i+1, c)
		}
	}
	return errors.New(err.Error()) // Its code is meant for transactions.
}

// checkValidators compares a genesis's two lists of validators. Light clients trust
// CometBFT's list, and the chain runs on the application's, so the two must agree.
func checkValidators(doc *cmttypes.GenesisDoc) error {
	const rule = "validators and app_state.validators must list the same keys and powers, in the same order"
	genesis, _ := machine.ParseGenesis(doc.AppState) // checkAppState has read it.
	if len(doc.Validators) != len(genesis.Validators) {
		return errors.New(rule)
	}
	for i, listed := range doc.Validators {
		own := genesis.Validators[i]
		if err := checkPublicKey(own.Key); err != nil {
			return fmt.Errorf("app_state.validators[%d].key: %w", i, err)
		}
		ownKey, _ := pb.ParsePublicKey(own.Key)
		switch key, _ := listed.PubKey.(cmted25519.PubKey); {
		case len(key) != cmted25519.PubKeySize:
			return fmt.Errorf("validators[%d].pub_key is missing, or is no whole Ed25519 key", i)
		case !bytes.Equal(key, ownKey):
			return fmt.Errorf("validators[%d].pub_key differs from app_state.validators[%[1]d].key: %s", i, rule)
		case listed.Power != own.Power:
			return fmt.Errorf("validators[%d].power differs from app_state.validators[%[1]d].power: %s", i, rule)
		case listed.Power < 1:
			return fmt.Errorf("validators[%d].power is at least 1", i)
		case len(listed.Address) > 0 && !bytes.Equal(listed.Address, key.Address()):
			return fmt.Errorf("validators[%d].address must be %s, which follows from pub_key", i, key.Address())
		}
	}
	return nil
}
