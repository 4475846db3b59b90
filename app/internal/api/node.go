package api

import (
	"net/http"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (s *Server) node(*http.Request) (any, error) { return s.Status(), nil }

// health is node for a load balancer: it fails unless the node is fit for players.
func (s *Server) health(*http.Request) (any, error) {
	status := s.Status()
	if status.Status != row.NodeOK {
		return nil, pb.Code_BUSY.Errorf("%s: %s", status.Status, status.Detail)
	}
	return status, nil
}
