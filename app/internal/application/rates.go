package application

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// minSweep is how many accounts the limiter follows before it looks for idle ones.
const minSweep = 4096

// Rates bounds what a node's mempool admits, on that node's own clock.
type Rates struct {
	// Account counts one account's transactions.
	Account Rate
	// SignUp counts new accounts, whoever makes them.
	SignUp Rate
}

// Rate allows a burst, and refills at a steady pace. A pace of zero means no limit.
type Rate struct {
	PerSecond float64
	Burst     int
}

func (r Rate) bucket() *rate.Limiter { return rate.NewLimiter(rate.Limit(r.PerSecond), r.Burst) }

type limiter struct {
	mutex    sync.Mutex
	rates    Rates
	signUps  *rate.Limiter
	accounts map[string]*rate.Limiter
	sweepAt  int
}

func newLimiter(rates Rates) *limiter {
	return &limiter{rates: rates, signUps: rates.SignUp.bucket(), accounts: map[string]*rate.Limiter{}, sweepAt: minSweep}
}

func (l *limiter) allow(body *pb.TxBody, now time.Time) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	created := 0
	for _, action := range body.Actions {
		if action.GetCreateAccount() != nil {
			created++
		}
	}
	if created > 0 && l.rates.SignUp.PerSecond > 0 && !l.signUps.AllowN(now, created) {
		return pb.Code_RATE_LIMITED.Errorf("this node takes %g new accounts a second: try again later", l.rates.SignUp.PerSecond)
	}
	// A wake has no account.
	if body.Account != "" && l.rates.Account.PerSecond > 0 && !l.account(body.Account, now).AllowN(now, 1) {
		return pb.Code_RATE_LIMITED.Errorf("this node takes %g transactions a second from one account: slow down", l.rates.Account.PerSecond)
	}
	return nil
}

func (l *limiter) account(name string, now time.Time) *rate.Limiter {
	if bucket := l.accounts[name]; bucket != nil {
		return bucket
	}
	if len(l.accounts) >= l.sweepAt {
		for idle, bucket := range l.accounts {
			if bucket.TokensAt(now) >= float64(bucket.Burst()) {
				delete(l.accounts, idle)
			}
		}
		l.sweepAt = max(minSweep, 2*len(l.accounts))
	}
	l.accounts[name] = l.rates.Account.bucket()
	return l.accounts[name]
}
