package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"time"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func (s *Server) certificateRoute() route.Route {
	return route.Route{
		Pattern: "GET /v1/certificates/{id}", ID: "getCertificate", Summary: "The file that proves an ended match, a run or a whole tournament to someone without a node",
		Details: "A tournament's is streamed. If the node cannot finish it, the file is cut short.",
		Params:  []route.Param{route.ID}, Answer: reflect.TypeFor[evidence.Certificate](),
		Serve: s.serveCertificate,
	}
}

func (s *Server) serveCertificate(w http.ResponseWriter, r *route.Request) error {
	id := r.Number("id")
	if r.Err() != nil {
		return r.Err()
	}
	certificate, stored, err := s.certificate(r.Context(), id)
	if err != nil {
		return err
	}
	if t, ok := stored.(*pb.Tournament); ok {
		return s.streamResults(w, r.Request, certificate, t.Progress.Results)
	}
	return wire.Write(w, http.StatusOK, certificate)
}

// certificate returns all of one but a tournament's results, and the row that it proves.
func (s *Server) certificate(ctx context.Context, id uint64) (certificate evidence.Certificate, stored any, err error) {
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return certificate, nil, err
	}
	defer release()
	err = query.Read(ctx, version, func(v machine.View) (err error) {
		if stored = gameRow(v, id); stored == nil && v.CheckTournament(id) != nil {
			return pb.Code_NOT_FOUND.Errorf("there is no match, run or tournament %d", id)
		} else if stored == nil {
			stored = v.Tournament(id)
		}
		certificate = evidence.Certificate{Kind: "certificate", Format: evidence.FormatOf(stored), ChainID: v.Params.ChainId}
		certificate.Record, err = evidence.CertifiedOf(stored)
		return err
	})
	if err != nil {
		return certificate, nil, err
	}
	proved, err := s.prove(ctx, version, 0, evidence.PathOf(certificate.Record))
	if err != nil {
		return certificate, nil, err
	}
	if !s.Handovers.Whole() {
		return certificate, nil, pb.Code_NOT_FOUND.Errorf("this node lacks the changes of validators from before its block %d, which a certificate needs: ask a node that has been there from the start", s.Comet.BlockStore.Base())
	}
	certificate.Value, certificate.Proof = proved.Rows[0].Value, proved.Rows[0].Proof
	certificate.Header, certificate.Handovers = proved.Header, proved.Handovers
	return certificate, stored, nil
}

// gameRow returns the match or the run with an ID, or nil.
func gameRow(v machine.View, id uint64) any {
	if match := v.Match(id); match != nil {
		return match
	}
	if run := v.Run(id); run != nil {
		return run
	}
	return nil
}

// streamResults writes a tournament's certificate with a line for each result, and holds one at a time.
func (s *Server) streamResults(w http.ResponseWriter, r *http.Request, certificate evidence.Certificate, count uint32) error {
	head, err := json.MarshalIndent(certificate, "", "  ")
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Time{})
	write := func(parts ...[]byte) bool {
		_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
		_, err := w.Write(bytes.Join(parts, nil))
		return err == nil
	}
	sent, separator := write(bytes.TrimSuffix(head, []byte("\n}")), []byte(",\n  \"results\": [")), "\n    "
	for number := uint32(1); sent && number <= count; number++ {
		err := wire.Catch(func() error {
			return s.withResult(r.Context(), certificate.Record.ID, number, func(line []byte) { sent = write([]byte(separator), line) })
		})
		if err != nil {
			_ = wire.Refusal(s.Logger, r.URL.Path, err) // It logs a fault. The status has been sent, so the file can only end short.
			sent = false
		}
		separator = ",\n    "
	}
	if sent {
		_, _ = io.WriteString(w, "\n  ]\n}\n") // This fails only if the caller has gone.
	}
	return nil
}

// withResult reads the latest state each time, since a slow reader must not hold an old one. Results and their games never change.
func (s *Server) withResult(ctx context.Context, tournament uint64, number uint32, use func(line []byte)) error {
	ctx, giveBack := budget.Scope(ctx)
	defer giveBack()
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return err
	}
	var proved evidence.ProvedResult
	err = query.Read(ctx, version, func(v machine.View) (err error) {
		result := v.Results(tournament, uint64(number), 1)[0]
		played := gameRow(v, result.Id)
		proved.Record = evidence.CertifiedResultOf(result, played)
		if game, ok := played.(interface{ Marshal() ([]byte, error) }); ok {
			if proved.Game, err = game.Marshal(); err != nil {
				return err
			}
		}
		proved.Value, err = result.Marshal()
		return err
	})
	if release(); err != nil {
		return err
	}
	line, err := json.Marshal(proved)
	if err == nil {
		use(line)
	}
	return err
}
