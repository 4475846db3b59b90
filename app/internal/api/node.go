package api

import (
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (s *Server) nodeRoutes() []route.Route {
	return []route.Route{
		route.JSON(s.node, route.Route{Pattern: "GET /v1/node", ID: "getNode", Summary: "How this node stands"}),
		route.JSON(s.health, route.Route{Pattern: "GET /v1/health", ID: "getHealth", Summary: "The same as /v1/node, but 503 unless the node is fit for players"}),
	}
}

func (s *Server) node(*route.Request) (row.Node, error) { return s.Status(), nil }

// health is node for a load balancer: it fails unless the node is fit for players.
func (s *Server) health(*route.Request) (row.Node, error) {
	status := s.Status()
	if status.Status != row.NodeOK {
		return row.Node{}, pb.Code_BUSY.Errorf("%s: %s", status.Status, status.Detail)
	}
	return status, nil
}
