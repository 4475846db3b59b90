package rulebook

// MaxCaptionName is how many characters an imported record keeps of a player's name.
const MaxCaptionName = 64
