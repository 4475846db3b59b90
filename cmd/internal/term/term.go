// Package term plays and shows games in a terminal, or by typed lines where there is
// none.
//
// The screens lie on a stack. Each only describes itself as a [scene]: what it shows
// and what can be done. Drawing a scene, and turning keys, clicks and lines into its
// controls, is done once for all of them. Screens run on one goroutine, and hand slow
// work to [base.fetch].
package term

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/controls"
	"github.com/arcade/arcade/cmd/internal/interrupt"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/x/game"
)

// exitTimeout is how long a program that is leaving still waits for the node.
const exitTimeout = 10 * time.Second

// Session is one visit to the terminal.
type Session struct {
	Games  game.Set
	Player play.Player
	// Accounts are those to choose from, if the Player has no signer.
	Accounts []*transact.Signer
	// Guest says why there is no signer, if there is none.
	Guest string
	// ControlsFile is where the player's choice of keys is kept, if anything can be played.
	ControlsFile string

	In  io.Reader
	Out io.Writer
	// Lines plays by typed lines in place of a screen.
	Lines bool
}

// Summary is what was played in a session, in order.
type Summary struct {
	Runs     []*play.Result
	Attempts []*play.AttemptResult
	// Local holds the games of two players at the keyboard.
	Local []record.Record
	// Matches are as they were last seen.
	Matches []row.Match
	// Tournament is the last one that was on the screen, as it was seen there.
	Tournament *play.TournamentState
	// Last is the record of whichever of these was played last.
	Last *record.Record
	// Notes tell what was done on the way out.
	Notes []string
}

// Menu starts at the welcome menu.
func (s Session) Menu(ctx context.Context) (Summary, error) { return s.run(ctx, (*app).welcome) }

// Run plays runs of one mode.
func (s Session) Run(ctx context.Context, g game.Game, mode *game.RunMode) (Summary, error) {
	return s.run(ctx, func(a *app) { a.playRun(g, mode) })
}

// Local lets two players share the keyboard.
func (s Session) Local(ctx context.Context, g game.Game, mode *game.BoardMode) (Summary, error) {
	return s.run(ctx, func(a *app) { a.playLocal(g, mode) })
}

// Meet plays another account.
func (s Session) Meet(ctx context.Context, request play.Request) (Summary, error) {
	return s.run(ctx, func(a *app) { a.meet(request) })
}

// Watch shows a match until it ends.
func (s Session) Watch(ctx context.Context, ref play.MatchRef) (Summary, error) {
	return s.run(ctx, func(a *app) { a.push(&matchScreen{ref: ref}) })
}

// Replay shows a record that has passed its check.
func (s Session) Replay(ctx context.Context, r record.Record) error {
	_, err := s.run(ctx, func(a *app) { a.replay(r) })
	return err
}

// app is the stack of screens, as a model of bubbletea.
type app struct {
	Session
	program *tea.Program
	stack   []screen
	queued  []tea.Cmd
	failure error

	look    look
	placed  layout
	reader  lineReader
	summons summons

	controls controls.Settings
	// stroke is the key press that is being handled, and held the keys of a game that are down.
	stroke tea.Key
	held   controls.Held
	// followsKeys is what the scene has asked of the terminal, and releases whether the terminal has agreed.
	followsKeys, releases bool

	// backgroundCtx is the context of the background tasks. It ends exitTimeout after
	// the last screen has closed.
	backgroundCtx   context.Context
	backgroundTasks sync.WaitGroup
	// finalTries run after the background tasks, and try once more what those could not do.
	finalTries   []func(context.Context)
	summaryMutex sync.Mutex
	summary      Summary
}

// callback is a message that runs on the screens' goroutine.
type callback func()

// keyboard notices that the terminal has gone, which no signal says where SIGHUP is ignored.
type keyboard struct {
	*os.File
	gone func()
}

func (k keyboard) Read(buffer []byte) (int, error) {
	n, err := k.File.Read(buffer)
	if err != nil {
		k.gone()
	}
	return n, err
}

func (s Session) run(ctx context.Context, first func(*app)) (Summary, error) {
	chosen, err := controls.Load(s.ControlsFile, s.Games)
	if err != nil && !s.Lines {
		return Summary{}, err
	}
	// A closing terminal may send a second signal, which must not end the process before
	// the run is saved.
	held := make(chan os.Signal, 1)
	signal.Notify(held, interrupt.Signals...)
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	if file, isFile := s.In.(*os.File); isFile && !s.Lines {
		s.In = keyboard{file, hangUp}
	}

	backgroundCtx, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	a := &app{Session: s, backgroundCtx: backgroundCtx, look: newLook(), controls: chosen}
	options := []tea.ProgramOption{tea.WithInput(s.In), tea.WithOutput(s.Out), tea.WithoutSignalHandler()}
	if s.Lines {
		options = []tea.ProgramOption{tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler(), tea.WithoutRenderer()}
	}
	a.program = tea.NewProgram(a, options...)
	first(a)
	defer context.AfterFunc(ctx, func() { a.program.Send(tea.QuitMsg{}) })()
	_, err = a.program.Run()
	if a.quit(); a.summons.stop != nil {
		a.summons.stop()
	}
	signal.Stop(held)

	defer time.AfterFunc(exitTimeout, giveUp).Stop()
	a.backgroundTasks.Wait()
	for _, try := range a.finalTries {
		try(backgroundCtx)
	}
	if ctx.Err() != nil {
		// A terminal that has hung up can be neither read nor written.
		err = nil
	}
	return a.summary, errors.Join(a.failure, err)
}

func (a *app) Init() tea.Cmd {
	if !a.Lines {
		a.queued = append(a.queued, tea.RequestBackgroundColor)
	}
	return a.settle()
}

func (a *app) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	if len(a.stack) == 0 {
		return a, nil
	}
	switch message := message.(type) {
	case callback:
		message()
	case tea.WindowSizeMsg:
		a.look.width, a.look.height = message.Width, message.Height
	case tea.ColorProfileMsg:
		a.look.setProfile(message.Profile)
	case tea.BackgroundColorMsg:
		a.look.setLight(!message.IsDark())
	case tea.BlurMsg:
		a.held = controls.Held{}
		a.top().pause()
	case tea.KeyboardEnhancementsMsg:
		a.releases = message.SupportsEventTypes()
	case tea.KeyPressMsg:
		a.press(message)
	case tea.KeyReleaseMsg:
		a.held.Release(message.Code)
	case tea.PasteMsg:
		a.paste(message.Content)
	case tea.MouseMsg:
		a.point(message)
	}
	return a, a.settle()
}

// settle draws the top screen, and returns the work that the screens have asked for.
func (a *app) settle() tea.Cmd {
	if a.Lines {
		a.stepLines()
	}
	if len(a.stack) == 0 {
		return tea.Quit
	}
	if a.awaitSummons(); !a.Lines {
		s := a.scene()
		if a.followsKeys != s.followsKeys {
			a.followsKeys, a.held = s.followsKeys, controls.Held{}
		}
		if a.placed = a.look.place(s, a.top().state()); a.placed.cramped {
			a.top().pause()
		}
	}
	queued := a.queued
	a.queued = nil
	return tea.Batch(queued...)
}

func (a *app) View() tea.View {
	view := tea.NewView(a.placed.text)
	view.AltScreen, view.ReportFocus, view.MouseMode = true, true, tea.MouseModeCellMotion
	if a.followsKeys {
		// The release of Enter or a letter is reported only where all keys are escape codes.
		view.KeyboardEnhancements = tea.KeyboardEnhancements{ReportEventTypes: true, ReportAllKeysAsEscapeCodes: true, ReportAssociatedText: true}
	}
	return view
}

func (a *app) top() screen { return a.stack[len(a.stack)-1] }

func (a *app) push(s screen) {
	b := s.state()
	b.app, b.cursor = a, noCell
	b.ctx, b.cancel = context.WithCancel(a.backgroundCtx)
	a.stack = append(a.stack, s)
	s.open()
}

func (a *app) pop() {
	top := a.top()
	a.stack = a.stack[:len(a.stack)-1]
	top.close()
	top.state().cancel()
}

func (a *app) quit() {
	for len(a.stack) > 0 {
		a.pop()
	}
}

// backgroundTask does work that must finish even if the player leaves the screen or the
// program, such as sending a move. The callback that it returns is run on the screens'
// goroutine, unless the program has ended.
func (a *app) backgroundTask(work func(ctx context.Context) callback) {
	a.backgroundTasks.Go(func() {
		if then := work(a.backgroundCtx); then != nil {
			a.program.Send(then)
		}
	})
}

// note adds to the summary, from any goroutine.
func (a *app) note(text string) {
	a.summaryMutex.Lock()
	defer a.summaryMutex.Unlock()
	a.summary.Notes = append(a.summary.Notes, text)
}
