package home

import (
	"cmp"
	"math"
	"time"

	"github.com/arcade/arcade/app/internal/fairshare"
)

// ratesConfig is the section [rates]. It was released without a name, so its fields and
// their tags are its type, and cannot change.
type ratesConfig = struct {
	AccountPerSecond float64 `toml:"account_per_second" comment:"Transactions of one account. 0 means no limit."`
	AccountBurst     int     `toml:"account_burst"`
	SignUpsPerSecond float64 `toml:"sign_ups_per_second" comment:"New accounts. 0 means no limit."`
	SignUpBurst      int     `toml:"sign_up_burst"`
}

// allowancesConfig is the section [allowances].
type allowancesConfig struct {
	AccountWorkPerSecond float64 `toml:"account_work_ms_per_second" comment:"Milliseconds of work for one account, with a burst of ten seconds' worth. 0 means no limit."`
	AccountBytesPerDay   int64   `toml:"account_bytes_per_day" comment:"Disk for the transactions of one account. Here and below, a quarter of a day's may come at once, and 0 means no limit."`
	NodeBytesPerDay      int64   `toml:"node_bytes_per_day" comment:"The same for all accounts together."`
	AccountRowsPerDay    int64   `toml:"account_rows_per_day" comment:"New games, runs, play keys, proposals and tournaments of one account."`
	NodeRowsPerDay       int64   `toml:"node_rows_per_day" comment:"The same for all accounts together."`
}

func (c *Config) setDefaultRates() {
	c.Rates = ratesConfig{AccountPerSecond: 500, AccountBurst: 2000, SignUpsPerSecond: 2, SignUpBurst: 1000}
	c.Allowances = allowancesConfig{
		AccountWorkPerSecond: 200, AccountBytesPerDay: 200e6, NodeBytesPerDay: 4e9, AccountRowsPerDay: 100_000, NodeRowsPerDay: 1_000_000,
	}
}

func (c *Config) checkRates() error {
	rates, a := c.Rates, c.Allowances
	return cmp.Or(
		atLeast(0, "rates.account_per_second", rates.AccountPerSecond), atLeast(1, "rates.account_burst", rates.AccountBurst),
		atLeast(0, "rates.sign_ups_per_second", rates.SignUpsPerSecond), atLeast(1, "rates.sign_up_burst", rates.SignUpBurst),
		atLeast(0, "allowances.account_work_ms_per_second", a.AccountWorkPerSecond),
		atLeast(0, "allowances.account_bytes_per_day", a.AccountBytesPerDay), atLeast(0, "allowances.node_bytes_per_day", a.NodeBytesPerDay),
		atLeast(0, "allowances.account_rows_per_day", a.AccountRowsPerDay), atLeast(0, "allowances.node_rows_per_day", a.NodeRowsPerDay),
	)
}

// TurnRatesOff lifts every rate and allowance, as for a test or a benchmark.
func (c *Config) TurnRatesOff() {
	c.Rates.AccountPerSecond, c.Rates.SignUpsPerSecond, c.Allowances = 0, 0, allowancesConfig{}
}

// Rates returns the limits that a config puts on the mempool.
func Rates(c Config) fairshare.Rates {
	return fairshare.Rates{
		Account: fairshare.Rate{PerSecond: c.Rates.AccountPerSecond, Burst: c.Rates.AccountBurst},
		SignUp:  fairshare.Rate{PerSecond: c.Rates.SignUpsPerSecond, Burst: c.Rates.SignUpBurst},

		AccountWork:  withBurst(c.Allowances.AccountWorkPerSecond, 10*time.Second),
		AccountBytes: daily(c.Allowances.AccountBytesPerDay), NodeBytes: daily(c.Allowances.NodeBytesPerDay),
		AccountRows: daily(c.Allowances.AccountRowsPerDay), NodeRows: daily(c.Allowances.NodeRowsPerDay),
	}
}

func daily(perDay int64) fairshare.Rate {
	const day = 24 * time.Hour
	return withBurst(float64(perDay)/day.Seconds(), day/4)
}

func withBurst(perSecond float64, worth time.Duration) fairshare.Rate {
	return fairshare.Rate{PerSecond: perSecond, Burst: int(min(math.Round(perSecond*worth.Seconds()), math.MaxInt/2))}
}
