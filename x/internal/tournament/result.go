package tournament

import (
	"crypto/sha256"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// EndMatch notes the record of a tournament's match. The next step puts it in the standings.
func EndMatch(ctx *chain.Context, m *pb.Match) { report(ctx, resultOfMatch(m)) }

func report(ctx *chain.Context, result *pb.Result) {
	progress := progressOf(ctx.State, result.Tournament)
	appendResult(ctx, progress, result)
	askForStep(ctx, progress)
}

func resultOfMatch(m *pb.Match) *pb.Result {
	fixture := m.Contest.GetFixture()
	result := &pb.Result{
		Tournament: fixture.GetTournament(), Kind: pb.ResultKind_RESULT_PLAYED, Round: fixture.GetRound(), Host: m.Host, Challenger: m.Challenger,
		Outcome: m.Outcome, Id: m.Id, Digest: digest(nil, m), Moved: fixture.GetMoved(),
	}
	switch {
	case m.Contest.GetAborted() && m.Reason == rulebook.ReasonUnclaimed:
		result.Kind = pb.ResultKind_RESULT_UNCLAIMED
	case m.Contest.GetAborted():
		result.Kind = pb.ResultKind_RESULT_ABORTED
	case rulebook.Forfeited(m):
		result.Kind = pb.ResultKind_RESULT_FORFEIT
	}
	return result
}

// appendResult numbers and stores a result. The caller stores the progress.
func appendResult(ctx *chain.Context, progress *pb.Progress, result *pb.Result) {
	progress.Results++
	result.Tournament, result.Number = progress.Id, progress.Results
	progress.ResultsHash = digest(progress.ResultsHash, result)
	results.Put(ctx, result)
}

// digest returns SHA-256 of a prefix and a row's encoding.
func digest(prefix []byte, row chain.Message) []byte {
	encoded, err := row.Marshal()
	chain.Must(err)
	sum := sha256.Sum256(slices.Concat(prefix, encoded))
	return sum[:]
}
