package keyring

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"
	"golang.org/x/text/encoding/unicode"
)

// The first test vector of RFC 8032.
const (
	seed   = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"
	public = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"

	clearFile = `{
  "format": 1,
  "name": "alice",
  "role": "active",
  "public_key": "` + public + `",
  "seed": "` + seed + `"
}
`
)

func init() { workFactor = 4 }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func says(passphrase string) func() (string, error) {
	return func() (string, error) { return passphrase, nil }
}

func newRing(t *testing.T) Ring { return Open(filepath.Join(t.TempDir(), "keys")) }

func encryptedKey() Key { return must(must(Parse([]byte(clearFile))).protect("sesame")) }

// altered returns an encrypted key's file after a change to the age file within.
func altered(change func([]byte) []byte) string {
	key := encryptedKey()
	var sealed strings.Builder
	w := armor.NewWriter(&sealed)
	must(w.Write(change(must(io.ReadAll(armor.NewReader(strings.NewReader(*key.secret)))))))
	must(0, w.Close())
	key.secret = new(sealed.String())
	return string(key.Export())
}

func withWorkFactor(factor string) string {
	return altered(func(b []byte) []byte { return bytes.Replace(b, []byte(" 4\n"), []byte(" "+factor+"\n"), 1) })
}

func TestAPassphraseOpensHoweverItsAccentsAreWritten(t *testing.T) {
	const composed, decomposed, mixed = "cr\u00e8me br\u00fbl\u00e9e", "cre\u0300me bru\u0302le\u0301e", "cr\u00e8me bru\u0302l\u00e9e"
	opens := func(key Key, passphrases ...string) {
		t.Helper()
		for _, passphrase := range passphrases {
			if _, err := key.Unlock(says(passphrase)); err != nil {
				t.Errorf("%+q: %v", passphrase, err)
			}
		}
		if _, err := key.Unlock(says("creme brulee")); !errors.Is(err, ErrWrongPassphrase) {
			t.Errorf("without accents: %v", err)
		}
	}
	for _, passphrase := range []string{composed, decomposed, mixed} {
		opens(must(Generate("ann", Active, passphrase)), composed, decomposed, mixed, strings.ReplaceAll(mixed, " ", "\u00a0"))
	}
	// The first release encrypted with the bytes that it was given.
	released := func(passphrase string) Key {
		recipient := must(age.NewScryptRecipient(passphrase))
		recipient.SetWorkFactor(workFactor)
		var sealed strings.Builder
		armored := armor.NewWriter(&sealed)
		plain := must(age.Encrypt(armored, recipient))
		must(io.WriteString(plain, seed))
		must(0, errors.Join(plain.Close(), armored.Close()))
		key := encryptedKey()
		key.secret = new(sealed.String())
		return key
	}
	opens(released(composed), composed, decomposed, mixed)
	opens(released(decomposed), composed, decomposed, mixed)
	opens(released(mixed), mixed)
	opens(released("a\u00a0b"), "a\u00a0b")
	opens(released("cr\xe8me"), "cr\xe8me")
}

func TestCreateAndUnlock(t *testing.T) {
	ring := newRing(t)
	made := must(ring.Create("alice", Active, "sesame"))
	must(ring.Create("alice", Play, ""))
	must(must(ring.Get("alice", Play)).Unlock(nil))

	key := must(ring.Get("alice", Active))
	private := must(key.Unlock(says("sesame")))
	if !key.Encrypted || !made.PublicKey.Equal(private.Public()) {
		t.Fatalf("got %+v", key)
	}
	if bytes.Contains(must(os.ReadFile(key.Path)), fmt.Appendf(nil, "%x", private.Seed())) {
		t.Error("the seed is in the clear")
	}
	for _, wrong := range []string{"", "Sesame"} {
		if _, err := key.Unlock(says(wrong)); !errors.Is(err, ErrWrongPassphrase) {
			t.Errorf("%q: got %v", wrong, err)
		}
	}
	if _, err := key.Unlock(func() (string, error) { return "", io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("a cancelled prompt: got %v", err)
	}
	if _, err := ring.Get("bob", Active); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
	for path, want := range map[string]fs.FileMode{ring.dir: 0o700, key.Path: 0o600} {
		if got := must(os.Stat(path)).Mode().Perm(); got != want && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %o", path, got)
		}
	}
}

func TestOnlyOneCreateWins(t *testing.T) {
	ring := newRing(t)
	winners := make(chan Key, 8)
	var group sync.WaitGroup
	for range cap(winners) {
		group.Go(func() {
			if key, err := ring.Create("alice", Active, ""); err == nil {
				winners <- key
			} else if !errors.Is(err, ErrExists) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if len(winners) != 1 || !(<-winners).PublicKey.Equal(must(ring.Get("alice", Active)).PublicKey) {
		t.Fatal("a key was overwritten")
	}
	if files := must(os.ReadDir(ring.dir)); len(files) != 1 {
		t.Fatalf("left behind: %v", files)
	}
	if err := claimAndRename("unused", ring.path("alice", Active)); !errors.Is(err, fs.ErrExist) {
		t.Fatalf("without links: got %v", err)
	}
}

func TestFileNames(t *testing.T) {
	ring := newRing(t)
	for _, name := range []string{"a", "a.play", "con", "nul.x", "console"} {
		must(ring.Create(name, Play, ""))
		must(ring.Create(name, Active, ""))
	}
	var got []string
	for _, key := range must(ring.List()) {
		got = append(got, key.Name+" "+filepath.Base(key.Path))
	}
	if want := []string{
		"a a.json", "a a@play.json", "a.play a.play.json", "a.play a.play@play.json", "con _con.json", "con _con@play.json",
		"console console.json", "console console@play.json", "nul.x _nul.x.json", "nul.x _nul.x@play.json",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, name := range []string{"", "Alice", "1a", "../a", "a/b", "a@play", "a\n", strings.Repeat("a", 33)} {
		if _, err := ring.Create(name, Active, ""); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	if _, err := ring.Create("b", "owner", ""); err == nil {
		t.Error("an unknown role was accepted")
	}
}

func TestListSeesPastBadFiles(t *testing.T) {
	ring := newRing(t)
	if keys := must(ring.List()); keys != nil {
		t.Fatalf("got %v", keys)
	}
	must(ring.Create("zoe", Active, "sesame"))
	for name, text := range map[string]string{
		"bob.json": "{", "Bob (1).json": clearFile, "eve@play.json": clearFile, "renamed.json": clearFile, "._zoe.json": "", "notes.txt": "",
	} {
		must(0, os.WriteFile(filepath.Join(ring.dir, name), []byte(text), 0o600))
	}
	keys, err := ring.List()
	if len(keys) != 2 || keys[0].Name != "renamed" || keys[1].Name != "zoe" || !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v, %v", keys, err)
	}
	lines := strings.Split(err.Error(), "\n")
	for i, name := range []string{"Bob (1).json", "bob.json", "eve@play.json"} {
		if len(lines) != 3 || !strings.HasPrefix(lines[i], filepath.Join(ring.dir, name)) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestImport(t *testing.T) {
	for _, original := range []string{clearFile, string(encryptedKey().Export()), seed, "0x" + strings.ToUpper(seed), seed[:40] + "\n" + seed[40:]} {
		for how, text := range map[string]string{
			"as it is": original,
			"Notepad":  "\ufeff" + strings.ReplaceAll(original, "\n", "\r\n"),
			"indented": "\n\t" + strings.ReplaceAll(original, "\n", "\n\u00a0 ") + "\n\n",
			"fenced":   "```json\n" + original + "\n```\n",
			"UTF-16":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(original)),
		} {
			key, err := newRing(t).Import([]byte(text), "alice", "", "sesame")
			if err != nil || key.PublicHex() != public || key.Role != Active || !key.Encrypted {
				t.Fatalf("%s, %.20q: got %v, %v", how, original, key, err)
			}
			must(key.Unlock(says("sesame")))
		}
	}
	ring := newRing(t)
	key := must(ring.Import([]byte(clearFile), "", "", ""))
	if string(key.Export()) != clearFile || string(must(os.ReadFile(key.Path))) != clearFile {
		t.Errorf("the format changed: %s", key.Export())
	}
	if text := fmt.Sprintf("%v %+v %#v", key, key, key); strings.Contains(text, seed) {
		t.Errorf("printing shows the seed: %s", text)
	}
	if _, err := ring.Import([]byte(seed), "", "", ""); !errors.Is(err, ErrNoName) {
		t.Errorf("got %v", err)
	}
	if _, err := ring.Import([]byte(seed), "alice", "", ""); !errors.Is(err, ErrExists) {
		t.Errorf("got %v", err)
	}
	if _, err := ring.Import([]byte(public), "bob", "", ""); err == nil {
		t.Error("a public key was taken for a seed")
	}
}

func TestBadFiles(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(clearFile, old, replacement, 1) }
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"empty":          {"", ErrDamaged},
		"short seed":     {seed[2:], ErrDamaged},
		"cut short":      {clearFile[:len(clearFile)-5], ErrDamaged},
		"two keys":       {clearFile + clearFile, ErrDamaged},
		"huge":           {clearFile + strings.Repeat(" ", MaxFileSize), ErrDamaged},
		"quoted format":  {with("1,", `"1",`), ErrDamaged},
		"no format":      {with(`"format": 1,`, ""), ErrDamaged},
		"path as name":   {with("alice", "../alice"), ErrDamaged},
		"other seed":     {with("9d61", "9d62"), ErrDamaged},
		"no seed":        {with(`"seed"`, `"sede"`), ErrDamaged},
		"not age":        {with(`"seed"`, `"encrypted_seed"`), ErrDamaged},
		"other key":      {strings.Replace(string(encryptedKey().Export()), "d75a98", "d75a99", 1), ErrDamaged},
		"altered cipher": {altered(func(b []byte) []byte { b[len(b)-1] ^= 1; return b }), ErrDamaged},
		"newer":          {`{"seed": {"kind": 3}, "format": 2}`, ErrNewerFormat},
		"costly":         {withWorkFactor("21"), ErrWorkFactor},
		"absurd":         {withWorkFactor("99999999999999999999999"), ErrWorkFactor},
		"negative":       {withWorkFactor("-1"), ErrDamaged},
	} {
		key, err := Parse([]byte(c.text))
		if err == nil {
			_, err = key.Unlock(says("sesame"))
		}
		if !errors.Is(err, c.want) || strings.Contains(err.Error(), seed[8:24]) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestReplacedKeysAreKept(t *testing.T) {
	ring := newRing(t)
	kept := map[string]Key{}
	for range 3 {
		key := must(Generate("alice", Active, ""))
		kept[must(ring.SetAside(key))] = key
		must(ring.Add(key))
		kept[must(ring.Retire("alice", Active))] = key
	}
	for path, key := range kept {
		if !bytes.Equal(must(os.ReadFile(path)), key.Export()) {
			t.Errorf("%s changed", path)
		}
	}
	if _, err := ring.Retire("alice", Active); !errors.Is(err, ErrNotFound) || len(kept) != 6 || must(ring.List()) != nil {
		t.Fatalf("got %v and %d files", err, len(kept))
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{clearFile, seed, string(encryptedKey().Export()), withWorkFactor("30"), "\xff\xfe{\x00"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		key, err := Parse(data)
		if err != nil {
			if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewerFormat) && !errors.Is(err, ErrWorkFactor) {
				t.Fatalf("an error of no known kind: %v", err)
			}
			return
		}
		key.Name, key.Role = "alice", Play
		if again, err := Parse(key.Export()); err != nil || !bytes.Equal(again.Export(), key.Export()) {
			t.Fatalf("it does not survive an export: %v", err)
		}
		if !key.Encrypted && !key.PublicKey.Equal(must(key.Unlock(nil)).Public()) {
			t.Fatal("the seed does not match the public key")
		}
	})
}
