package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"unicode"

	"github.com/peterh/liner"
	"github.com/rivo/uniseg"

	"hsql/client/render"
	"hsql/client/script"
)

const help = `End a statement with ; to run it, with \G to see one column to a line, or with \c to drop it.

  Tab        complete a keyword, table or column
  Up, Down   earlier statements; Ctrl-R searches them
  Ctrl-C     cancel the running statement, or drop the one being typed
  quit       leave; so do exit, \q and Ctrl-D

To look around:
  SHOW MAPPINGS;   SHOW CREATE MAPPING name;   DESCRIBE name;   EXPLAIN SELECT ...;`

// A prompt is the shell as a person at a terminal uses it.
type prompt struct {
	*shell
	editor    *liner.State
	history   history
	completer *completer
}

func (sh *shell) interact(ctx context.Context) error {
	p := &prompt{shell: sh, editor: liner.NewLiner(), history: userHistory()}
	p.completer = &completer{
		unfinished: sh.splitter.Unfinished,
		load:       func() ([][]string, error) { return sh.aside(ctx, namesQuery) },
	}
	defer func() { _ = p.editor.Close() }()
	p.editor.SetCtrlCAborts(true)
	p.editor.SetMultiLineMode(true)
	p.editor.SetTabCompletionStyle(liner.TabPrints)
	p.editor.SetWordCompleter(p.completer.complete)

	// A Ctrl-C that comes just after its statement must not end the shell.
	late := make(chan os.Signal, 1)
	signal.Notify(late, os.Interrupt)
	defer signal.Stop(late)

	sh.screen.note(render.Printable(fmt.Sprintf("Connected to %s as %s. Type help for help, quit to leave.", sh.Address, sh.User)))
	entries, err := p.history.load()
	p.checkHistory(err)
	for _, entry := range entries {
		p.editor.AppendHistory(entry)
	}
	return p.loop(ctx)
}

func (p *prompt) loop(ctx context.Context) error {
	for {
		line, err := p.readLine(ctx)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			p.splitter.Discard()
			continue
		case errors.Is(err, io.EOF), ctx.Err() != nil:
			p.screen.note("")
			return nil
		case err != nil:
			return err
		}
		p.splitter.Feed(line + "\n")
		for st, ok := p.splitter.Next(); ok; st, ok = p.splitter.Next() {
			switch st.Command {
			case script.Quit:
				return nil
			case script.Help:
				p.screen.note(help + "\n")
			default:
				p.remember(st)
				if err := p.run(ctx, st); err != nil {
					p.screen.note(render.Printable(err.Error()) + "\n")
					p.splitter.Discard()
				}
			}
		}
	}
}

// readLine gives up when ctx ends. The editor cannot, so it is then left waiting.
func (p *prompt) readLine(ctx context.Context) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = p.editor.Prompt(p.label())
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// label is "shop> ", or on later lines "   -> " with any open quote for the dash.
func (p *prompt) label() string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?' // the editor refuses a prompt with anything else
	}, cmp.Or(p.Database, "(none)"))
	if !p.splitter.Pending() {
		return name + "> "
	}
	mark := cmp.Or(p.splitter.Awaited(), "-")
	return strings.Repeat(" ", max(uniseg.StringWidth(name)-len(mark), 0)) + mark + "> "
}

func (p *prompt) run(ctx context.Context, st script.Statement) error {
	if !p.conn.IsValid() {
		p.conn.close()
		if err := p.connect(ctx); err != nil {
			return err
		}
		p.screen.note("Connected again. Variables, settings and any open transaction of the old connection are gone.")
	}
	e, err := p.execute(ctx, st)
	if !e.returnsRows && !e.changesRows {
		p.completer.forget()
	}
	if err != nil {
		return err
	}
	err = p.followUp(ctx, st, "")
	p.screen.note(e.summary() + "\n")
	return err
}

func (p *prompt) remember(st script.Statement) {
	entry := p.splitter.OneLine(st)
	if recallable(entry) {
		p.editor.AppendHistory(entry)
		p.checkHistory(p.history.add(entry))
	}
}

// checkHistory gives up on the history file at its first failure.
func (p *prompt) checkHistory(err error) {
	if err != nil {
		p.history = history{}
		p.screen.note(render.Printable("History will not be saved: " + err.Error()))
	}
}
