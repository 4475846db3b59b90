package home

import (
	"errors"

	"github.com/arcade/arcade/app/internal/application"
)

// ratesConfig is the section [rates].
type ratesConfig struct {
	AccountPerSecond float64 `toml:"account_per_second" comment:"Transactions of one account. 0 means no limit."`
	AccountBurst     int     `toml:"account_burst"`
	SignUpsPerSecond float64 `toml:"sign_ups_per_second" comment:"New accounts. 0 means no limit."`
	SignUpBurst      int     `toml:"sign_up_burst"`
}

func defaultRates() ratesConfig {
	return ratesConfig{AccountPerSecond: 500, AccountBurst: 2000, SignUpsPerSecond: 2, SignUpBurst: 1000}
}

func (c ratesConfig) check() error {
	if c.AccountPerSecond < 0 || c.SignUpsPerSecond < 0 || c.AccountBurst < 1 || c.SignUpBurst < 1 {
		return errors.New("a rate is at least 0, and a burst at least 1")
	}
	return nil
}

// Rates returns the limits that a config puts on the mempool.
func Rates(c Config) application.Rates {
	return application.Rates{
		Account: application.Rate{PerSecond: c.Rates.AccountPerSecond, Burst: c.Rates.AccountBurst},
		SignUp:  application.Rate{PerSecond: c.Rates.SignUpsPerSecond, Burst: c.Rates.SignUpBurst},
	}
}
