package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"text/tabwriter"
)

// figures holds what was measured, under the names of the JSON fields.
type figures map[string]float64

// A line compares a figure with another, or with a fixed goal, or only reports it.
var lines = []struct {
	title, field, against string
	// atLeast and atMost bound the ratio, or the figure if it stands alone.
	atLeast, atMost float64
}{
	{"committed moves a second, one validator", "moves_per_s", "ceiling_per_s", 0.7, 0},
	{"clocked moves a second by engines, 128 matches at once", "play_moves_per_s", "play_ceiling_per_s", 0.15, 0},
	{"one such match alone, from a move to the next, ms", "play_move_ms", "play_ceiling_latency_ms", 0, 1.8},
	{"idle send to commit, ms", "latency_ms", "ceiling_latency_ms", 0, 1.5},
	{"unseen moves executed a second, against crypto/ed25519", "execute_per_s", "stdlib_verify_per_s", 1.5, 0},
	{"the same at 1,000,000 accounts", "execute_10x_per_s", "execute_per_s", 0.8, 0},
	{"committed moves a second, four validators", "four_moves_per_s", "four_ceiling_per_s", 0.5, 0},
	{"idle send to commit, four validators, ms", "four_latency_ms", "four_ceiling_latency_ms", 0, 1.5},
	{"a clocked move under the worst flood, 99th percentile, ms", "flood_move_ms", "", 0, 1000},
	{"the same on four validators", "four_flood_move_ms", "", 0, 1000},
	{"the same with 5,000 requests a second, one validator", "lone_flood_move_ms", "", 0, 1000},
	{"the same on four validators", "four_lone_flood_move_ms", "", 0, 1000},
	{"the slowest of another account's transactions there, ms", "flood_other_ms", "", 0, 0},
	{"the same on four validators", "four_flood_other_ms", "", 0, 0},
	{"the least part of a flood that was sent in its time", "flood_sent", "", 0.95, 0},
	{"the same on four validators", "four_flood_sent", "", 0.95, 0},
	{"bots that play a contest at once and never stall", "contest_unstalled", "contest_bots", 1, 0},
	{"the slowest checkpoint there, until its chance, ms", "contest_chance_ms", "", 0, 2000},
	{"a late gomoku move against a first, µs", "freestyle_late_us", "freestyle_first_us", 0, 3},
	{"a late renju move against a first, µs", "renju_late_us", "renju_first_us", 0, 3},
	{"an hour of tetromino, in signature checks", "tetromino_hour_checks", "", 0, 200},
	{"allocations in a tick of it", "tetromino_tick_allocations", "", 0, 0.001},
	{"the costliest block, in signature checks", "costliest_block_checks", "", 0, 15_000},
	{"memory of a fresh idle node, MiB", "idle_mib", "", 0, 100},
	{"peak memory at 1,000,000 rows under load, MiB", "loaded_mib", "", 0, 1536},
	{"a page of a table at 1,000,000 accounts against 100,000, µs", "page_10x_us", "page_us", 0, 0},
	{"anonymous memory for a finished match after a restart, bytes", "record_bytes", "", 0, 250},
	{"the same after serving pages", "record_bytes_served", "", 0, 0},
	{"that restart, in signature checks", "records_restart_checks", "", 0, 50_000},
	{"a page of records there against a tenth as many, µs", "records_page_10x_us", "records_page_us", 0, 1.5},
	{"the same for a player's history", "history_page_10x_us", "history_page_us", 0, 1.5},
	{"first start, ms", "start_ms", "", 0, 0},
	{"restart at 100,000 accounts, ms", "restart_ms", "", 0, 0},
	{"restart at 1,000,000 rows, ms", "loaded_restart_ms", "", 0, 0},
	{"disk bytes for each move", "disk_bytes_per_move", "", 0, 0},
	{"send to commit beside 1,000 watchers and table reads, ms", "watched_latency_ms", "", 0, 0},
}

func (f figures) printTable(to io.Writer) {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FIGURE\tMEASURED\tAGAINST\tRATIO\tGOAL\t")
	for _, line := range lines {
		judged, measured := f[line.field]
		if !measured {
			continue
		}
		against, ratio, goal, verdict := "", "", "", ""
		if line.against != "" {
			judged /= f[line.against]
			against, ratio = fmt.Sprint(rounded(f[line.against])), fmt.Sprintf("%.2f", judged)
		}
		if line.atLeast != 0 {
			goal = fmt.Sprint("≥ ", line.atLeast)
		} else if line.atMost != 0 {
			goal = fmt.Sprint("≤ ", line.atMost)
		}
		if judged < line.atLeast || line.atMost != 0 && judged > line.atMost {
			verdict = "missed"
		}
		fmt.Fprintf(table, "%s\t%v\t%s\t%s\t%s\t%s\n", line.title, rounded(f[line.field]), against, ratio, goal, verdict)
	}
	check(table.Flush())
}

func (f figures) printJSON(to io.Writer) {
	short := figures{}
	for field, value := range f {
		short[field] = rounded(value)
	}
	check(json.NewEncoder(to).Encode(short))
}

func rounded(value float64) float64 {
	if value >= 100 {
		return math.Round(value)
	}
	return math.Round(value*100) / 100
}
