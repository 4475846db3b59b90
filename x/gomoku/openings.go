package gomoku

var openings = map[string][]string{}
