package trust

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/field"
	"github.com/arcade/arcade/x/machine"
)

// MaxCertificateBytes is the largest certificate that is read, apart from a tournament's results.
const MaxCertificateBytes = 32 << 20

// maxFields is more than any object in a certificate has.
const maxFields = 64

// Certified is what a certificate proves.
type Certified struct {
	Record row.Certified
	// Row is the proved *arcadev1.Match, *arcadev1.Run or *arcadev1.Tournament.
	Row  any
	AsOf AsOf
	// Changes counts the changes of validators between the root and the header.
	Changes int
}

var certificateMark = regexp.MustCompile(`(?i)"(handovers"\s*:|kind"\s*:\s*"\s*certificate)`)

// IsCertificate reports whether a file is meant as a certificate, however damaged.
func IsCertificate(file []byte) bool {
	return certificateMark.Match(file)
}

// Certificate checks that the root's validators, or those whom they handed over to,
// signed a state that holds the file's record. It needs no node, and does not replay
// the record.
func (r Root) Certificate(file []byte) (Certified, error) {
	if IsTournament(file) {
		return r.Tournament(bytes.NewReader(file), nil)
	}
	return r.record(file)
}

// record checks all of a certificate but a tournament's results.
func (r Root) record(file []byte) (Certified, error) {
	certificate, words, err := readCertificate(file)
	if err != nil {
		return Certified{}, err
	}
	certified, err := r.certify(certificate, words)
	if err != nil {
		return Certified{}, fmt.Errorf("%w: %w", ErrUnproved, err)
	}
	return certified, nil
}

func (r Root) certify(c evidence.Certificate, words map[string]json.RawMessage) (Certified, error) {
	if c.ChainID != r.ChainID {
		return Certified{}, fmt.Errorf("the certificate is of the chain %.60q, and the trusted chain is %q", c.ChainID, r.ChainID)
	}
	header, changes, err := r.follow(c.Handovers, c.Header)
	if errors.Is(err, handover.ErrStrangers) && r.Height > 1 {
		err = fmt.Errorf("%w. If it is from before the trusted height %d, check it against the genesis, or export it again", err, r.Height)
	}
	if err != nil {
		return Certified{}, err
	}
	key, err := machine.RowKey(evidence.PathOf(c.Record))
	if err != nil || len(c.Value) == 0 {
		return Certified{}, errors.New("the certificate holds no match or run")
	}
	stored, err := open(header.AppHash, key, c.Value, c.Proof)
	if err != nil {
		return Certified{}, fmt.Errorf("%.120s: %w", evidence.PathOf(c.Record), err)
	}
	record, err := evidence.CertifiedOf(stored)
	if err != nil {
		return Certified{}, errors.New("the proved row is not a final match, run or tournament")
	}
	if format := evidence.FormatOf(stored); c.Format != format {
		return Certified{}, fmt.Errorf("the certificate has format %d, and that of its record is %d", c.Format, format)
	}
	return Certified{record, stored, asOf(header), changes}, compare(words, record)
}

// compare holds the readable record against the proved one, field by field.
func compare(words map[string]json.RawMessage, proved any) error {
	text, err := json.Marshal(proved)
	if err != nil {
		return err
	}
	truth, err := fieldsOf(text)
	if err != nil {
		return err
	}
	either := maps.Clone(words)
	maps.Copy(either, truth)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if said, is := plain(words[name]), plain(truth[name]); said != is {
			return fmt.Errorf("the file says that the record's %.40q is %.80s, and the proved row says %.80s", name, said, is)
		}
	}
	return nil
}

// plain spells a value one way, whatever escapes or time zone a tool has given it.
func plain(value json.RawMessage) string {
	var text *string
	if value == nil {
		return "nothing"
	}
	if json.Unmarshal(value, &text) == nil && text != nil {
		if at, err := time.Parse(time.RFC3339Nano, *text); err == nil {
			return at.UTC().Format(time.RFC3339Nano)
		}
		return fmt.Sprintf("%q", *text)
	}
	return string(value)
}

var certificateFields = []string{"kind", "format", "chain_id", "record", "value", "proof", "header", "handovers"}

// readCertificate refuses all that a person and this program could read differently:
// a field that is unknown, or that is there twice.
func readCertificate(file []byte) (c evidence.Certificate, words map[string]json.RawMessage, err error) {
	if len(file) > MaxCertificateBytes {
		return c, nil, fmt.Errorf("the certificate is over the limit of %d bytes", MaxCertificateBytes)
	}
	fields, err := fieldsOf(file)
	if err != nil {
		return c, nil, damaged(err)
	}
	// The version comes first: a later one may have other fields.
	if json.Unmarshal(fields["format"], &c.Format) == nil && c.Format > evidence.CertificateFormat {
		return c, nil, fmt.Errorf("the certificate has format %d, and this program reads up to %d: install a newer release", c.Format, evidence.CertificateFormat)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(certificateFields, name) {
			return c, nil, damaged(fmt.Errorf("the field %.40q is unknown", name))
		}
	}
	for _, name := range certificateFields {
		if fields[name] == nil {
			return c, nil, damaged(fmt.Errorf("the field %q is missing", name))
		}
	}
	// Counted before they are decoded, since an empty one takes more memory than file.
	if bytes.Count(fields["handovers"], []byte(",")) >= handover.Max {
		return c, nil, fmt.Errorf("the certificate has more than the limit of %d changes of validators", handover.Max)
	}
	if err := field.ReadJSON(file, &c, json.Unmarshal); err != nil {
		return c, nil, damaged(err)
	}
	if c.Kind != "certificate" || c.Format < 1 {
		return c, nil, damaged(fmt.Errorf(`its kind must be "certificate", and its format from 1 to %d`, evidence.CertificateFormat))
	}
	if words, err = fieldsOf(fields["record"]); err != nil {
		return c, nil, damaged(fmt.Errorf("in the record, %w", err))
	}
	return c, words, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the certificate is cut short or damaged (%.200s): export it again", cause.Error())
}

func fieldsOf(object []byte) (map[string]json.RawMessage, error) {
	if line, err := wire.SyntaxError(object); err != nil {
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return nil, errors.New("it is not a JSON object")
	}
	fields := map[string]json.RawMessage{}
	for decoder.More() {
		token, err := decoder.Token()
		name, _ := token.(string)
		var value json.RawMessage
		if err := errors.Join(err, decoder.Decode(&value)); err != nil {
			return nil, err
		}
		if fields[name] != nil {
			return nil, fmt.Errorf("the field %.40q is there twice", name)
		}
		if fields[name] = value; len(fields) > maxFields {
			return nil, errors.New("it has too many fields")
		}
	}
	return fields, nil
}
