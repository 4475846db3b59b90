package trust

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/arcade/arcade/app/internal/evidence"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

const (
	// MaxTournamentBytes is the largest certificate of a tournament. It holds a contest in
	// which every attempt is as long as a run can be.
	MaxTournamentBytes int64 = 4 << 30
	maxResultBytes           = 1 << 20
)

var tournamentMark = regexp.MustCompile(`"results"\s*:|"table"\s*:\s*"tournament"`)

// IsTournament reports whether a certificate, of which this may be only the beginning, is a tournament's.
func IsTournament(certificate []byte) bool { return tournamentMark.Match(certificate) }

// Tournament is Certificate for a tournament's, which it reads as a stream. It also checks that
// the file holds every result and every game, and that those give the record's standings.
//
// Unless replay is nil, it is called with each *arcadev1.Match or *arcadev1.Run as it is
// read. That is before anything has been proved.
func (r Root) Tournament(file io.Reader, replay func(played any) error) (Certified, error) {
	stream := newTournamentStream(file, replay)
	rest, err := stream.read()
	if err != nil {
		return Certified{}, err
	}
	certified, err := r.record(rest)
	if err != nil {
		return Certified{}, err
	}
	record, ok := certified.Row.(*pb.Tournament)
	if !ok {
		return Certified{}, damaged(errors.New("it has results, and its record is no tournament"))
	}
	if err := stream.recount.Finish(record); err != nil {
		return Certified{}, fmt.Errorf("%w: %w", ErrUnproved, err)
	}
	return certified, stream.notReplayed
}

// tournamentStream reads a certificate's fields in any order, and holds only one result at a time.
type tournamentStream struct {
	// source lets the decoder have only as much as the part that it is reading may take.
	source  io.LimitedReader
	decoder *json.Decoder
	recount machine.Recount
	replay  func(played any) error
	// notReplayed is the first error of replay. It matters only if the file is proved.
	notReplayed error
}

func newTournamentStream(file io.Reader, replay func(played any) error) *tournamentStream {
	s := &tournamentStream{source: io.LimitedReader{R: file}, replay: replay}
	s.decoder = json.NewDecoder(&s.source)
	return s
}

// read takes the results, and returns the rest of the certificate.
func (s *tournamentStream) read() (rest []byte, err error) {
	room, fields := int64(MaxCertificateBytes), map[string]json.RawMessage{}
	if s.source.N = room; !s.next(json.Delim('{')) {
		return nil, damaged(errors.New("it is not a JSON object"))
	}
	for s.decoder.More() {
		token, err := s.decoder.Token()
		name, _ := token.(string)
		value := json.RawMessage("[]")
		switch {
		case err != nil:
			err = s.broken(err)
		case fields[name] != nil || len(fields) == maxFields:
			err = damaged(fmt.Errorf("the field %.40q is there twice, or is one too many", name))
		case name == "results":
			err = s.readResults()
		default:
			err = s.broken(s.decoder.Decode(&value))
		}
		if err != nil {
			return nil, err
		}
		fields[name], room = value, room-int64(len(name)+len(value))
		s.source.N = room
	}
	if _, err := s.decoder.Token(); err != nil {
		return nil, s.broken(err)
	}
	if _, err := s.decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, damaged(errors.New("something follows its end"))
	}
	if fields["results"] == nil {
		return nil, damaged(errors.New(`the field "results" is missing`))
	}
	delete(fields, "results")
	return json.Marshal(fields)
}

func (s *tournamentStream) next(want json.Delim) bool {
	token, _ := s.decoder.Token()
	return token == want
}

// broken explains an error of the decoder, if there is one.
func (s *tournamentStream) broken(err error) error {
	switch {
	case err == nil:
		return nil
	case s.source.N <= 0:
		return fmt.Errorf("a part of the certificate is over its limit: %d bytes for a result, and %d for all but the results", maxResultBytes, MaxCertificateBytes)
	}
	return damaged(fmt.Errorf("near byte %d: %w", s.decoder.InputOffset(), err))
}

func (s *tournamentStream) readResults() error {
	if !s.next(json.Delim('[')) {
		return damaged(errors.New(`the field "results" is not a list`))
	}
	for s.source.N = maxResultBytes; s.decoder.More(); s.source.N = maxResultBytes {
		if s.decoder.InputOffset() > MaxTournamentBytes {
			return fmt.Errorf("the certificate is over the limit of %d bytes", MaxTournamentBytes)
		}
		var entry json.RawMessage
		if err := s.decoder.Decode(&entry); err != nil {
			return s.broken(err)
		}
		if err := s.add(entry); err != nil {
			return err
		}
	}
	_, err := s.decoder.Token()
	return s.broken(err)
}

func (s *tournamentStream) add(entry json.RawMessage) error {
	proved, words, err := readResult(entry)
	result := new(pb.Result)
	if err == nil {
		err = result.Unmarshal(proved.Value)
	}
	if err != nil {
		return damaged(fmt.Errorf("in the result before byte %d, %w", s.decoder.InputOffset(), err))
	}
	played, err := s.recount.Add(result, proved.Game)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnproved, err)
	}
	if err := compare(words, evidence.CertifiedResultOf(result, played)); err != nil {
		return fmt.Errorf("%w: result %d: %w", ErrUnproved, result.Number, err)
	}
	if played != nil && s.replay != nil && s.notReplayed == nil {
		if err := s.replay(played); err != nil {
			s.notReplayed = fmt.Errorf("the validators signed game %d, which does not replay: %w", result.Id, err)
		}
	}
	return nil
}

func readResult(entry json.RawMessage) (proved evidence.ProvedResult, words map[string]json.RawMessage, err error) {
	fields, err := fieldsOf(entry)
	if err != nil {
		return proved, nil, err
	}
	for name := range fields {
		if name != "record" && name != "value" && name != "game" {
			return proved, nil, fmt.Errorf("the field %.40q is unknown", name)
		}
	}
	if words, err = fieldsOf(fields["record"]); err != nil {
		return proved, nil, err
	}
	err = json.Unmarshal(entry, &proved)
	return proved, words, err
}
