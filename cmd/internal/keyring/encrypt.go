package keyring

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"
	"golang.org/x/text/unicode/norm"
)

// maxWorkFactor bounds what a file may ask of scrypt: 2^20 takes 1 GiB and seconds.
const maxWorkFactor = 20

// workFactor is age's own default. Tests lower it.
var workFactor = 18

// encrypt returns an armored age file, which the age tool can open too.
func encrypt(text, passphrase string) (string, error) {
	recipient, err := age.NewScryptRecipient(canonical(passphrase))
	if err != nil {
		return "", err
	}
	recipient.SetWorkFactor(workFactor)
	var sealed strings.Builder
	armored := armor.NewWriter(&sealed)
	plain, err := age.Encrypt(armored, recipient)
	if err != nil {
		return "", err
	}
	_, err = io.WriteString(plain, text)
	err = errors.Join(err, plain.Close(), armored.Close())
	return sealed.String(), err
}

func decrypt(sealed, passphrase string) (string, error) {
	if passphrase == "" {
		return "", ErrWrongPassphrase
	}
	// The first release encrypted with the passphrase as it was typed.
	var identities []age.Identity
	for _, spelling := range spellings(passphrase) {
		identity, err := age.NewScryptIdentity(spelling)
		if err != nil {
			return "", err
		}
		identity.SetMaxWorkFactor(maxWorkFactor)
		identities = append(identities, identity)
	}
	plain, err := age.Decrypt(armor.NewReader(strings.NewReader(sealed)), identities...)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return "", ErrWrongPassphrase
	}
	var text []byte
	if err == nil {
		text, err = io.ReadAll(plain)
	}
	if err != nil {
		return "", damaged("encrypted_seed was altered")
	}
	return string(text), nil
}

// canonical removes differences that nobody can see. Depending on where it was typed, an
// accent is part of its letter or follows it, and a space may be one that does not break.
func canonical(passphrase string) string {
	return norm.NFC.String(strings.ReplaceAll(passphrase, "\u00a0", " "))
}

// spellings returns a passphrase canonical, as typed and decomposed. None is there twice, since each try is slow.
func spellings(passphrase string) []string {
	return slices.Compact([]string{canonical(passphrase), passphrase, norm.NFD.String(canonical(passphrase))})
}

// headerReader is an identity that opens nothing, and keeps what age shows it.
type headerReader struct{ stanzas []*age.Stanza }

func (h *headerReader) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	h.stanzas = stanzas
	return nil, age.ErrIncorrectIdentity
}

// checkEncrypted checks what it can without the passphrase, so that nobody is asked
// for one in vain.
func checkEncrypted(sealed string) error {
	var header headerReader
	_, _ = age.Decrypt(armor.NewReader(strings.NewReader(sealed)), &header)
	if len(header.stanzas) != 1 || header.stanzas[0].Type != "scrypt" || len(header.stanzas[0].Args) != 2 {
		return damaged("encrypted_seed is not an age file with a passphrase")
	}
	// Out of range, ParseUint gives its largest number.
	switch factor, _ := strconv.ParseUint(header.stanzas[0].Args[1], 10, 64); {
	case factor == 0:
		return damaged("encrypted_seed has no work factor")
	case factor > maxWorkFactor:
		return fmt.Errorf("%w (scrypt work factor %d, over the limit of %d): this program did not write it",
			ErrWorkFactor, factor, maxWorkFactor)
	}
	return nil
}
