package home

import (
	"errors"
	"math"
	"time"

	"github.com/arcade/arcade/app/internal/fairshare"
)

// ratesConfig is the section [rates].
type ratesConfig struct {
	AccountPerSecond float64 `toml:"account_per_second" comment:"Transactions of one account. 0 means no limit."`
	AccountBurst     int     `toml:"account_burst"`
	SignUpsPerSecond float64 `toml:"sign_ups_per_second" comment:"New accounts. 0 means no limit."`
	SignUpBurst      int     `toml:"sign_up_burst"`

	AccountWorkPerSecond float64 `toml:"account_work_ms_per_second" comment:"Milliseconds of work for one account, with a burst of ten seconds' worth. 0 means no limit."`
	AccountBytesPerDay   float64 `toml:"account_bytes_per_day" comment:"Disk for the transactions of one account. Here and below, a quarter of a day's may come at once, and 0 means no limit."`
	NodeBytesPerDay      float64 `toml:"node_bytes_per_day" comment:"The same for all accounts together."`
	AccountRowsPerDay    float64 `toml:"account_rows_per_day" comment:"New plain games, challenges, runs, play keys and proposals of one account."`
	NodeRowsPerDay       float64 `toml:"node_rows_per_day" comment:"The same for all accounts together."`
}

func defaultRates() ratesConfig {
	return ratesConfig{
		AccountPerSecond: 500, AccountBurst: 2000, SignUpsPerSecond: 2, SignUpBurst: 1000, AccountWorkPerSecond: 200,
		AccountBytesPerDay: 200e6, NodeBytesPerDay: 4e9, AccountRowsPerDay: 100_000, NodeRowsPerDay: 1_000_000,
	}
}

func (c ratesConfig) check() error {
	lowest := min(c.AccountPerSecond, c.SignUpsPerSecond, c.AccountWorkPerSecond, c.AccountBytesPerDay, c.NodeBytesPerDay, c.AccountRowsPerDay, c.NodeRowsPerDay)
	if lowest < 0 || math.IsNaN(lowest) || c.AccountBurst < 1 || c.SignUpBurst < 1 {
		return errors.New("a rate is at least 0, and a burst at least 1")
	}
	return nil
}

// Rates returns the limits that a config puts on the mempool.
func Rates(c Config) fairshare.Rates {
	return fairshare.Rates{
		Account: fairshare.Rate{PerSecond: c.Rates.AccountPerSecond, Burst: c.Rates.AccountBurst},
		SignUp:  fairshare.Rate{PerSecond: c.Rates.SignUpsPerSecond, Burst: c.Rates.SignUpBurst},

		AccountWork:  withBurst(c.Rates.AccountWorkPerSecond, 10*time.Second),
		AccountBytes: daily(c.Rates.AccountBytesPerDay), NodeBytes: daily(c.Rates.NodeBytesPerDay),
		AccountRows: daily(c.Rates.AccountRowsPerDay), NodeRows: daily(c.Rates.NodeRowsPerDay),
	}
}

// WithoutRates turns every rate off.
func WithoutRates(c *Config) {
	c.Rates = ratesConfig{AccountBurst: c.Rates.AccountBurst, SignUpBurst: c.Rates.SignUpBurst}
}

func daily(perDay float64) fairshare.Rate {
	const day = 24 * time.Hour
	return withBurst(perDay/day.Seconds(), day/4)
}

func withBurst(perSecond float64, worth time.Duration) fairshare.Rate {
	return fairshare.Rate{PerSecond: perSecond, Burst: int(min(math.Round(perSecond*worth.Seconds()), math.MaxInt/2))}
}
