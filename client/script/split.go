// Package script cuts SQL text into statements, as it is typed or read from a
// file. It knows only what that takes: quotes, comments and terminators.
package script

import (
	"fmt"
	"regexp"
	"strings"
)

// A Statement is one piece of input to act on.
type Statement struct {
	// Text has no terminator, no leading comments and no line comments.
	Text string
	// Line is where Text starts, counted from 1.
	Line int
	// Vertical says that it ended in \G.
	Vertical bool
	// Command is set, and Text is empty, for a word addressed to the shell.
	Command Command
}

// A Command is handled by the shell and never sent to the server.
type Command string

// The shell's commands.
const (
	Quit Command = "quit"
	Help Command = "help"
)

var (
	commands = map[string]Command{
		"quit": Quit, "exit": Quit, `\q`: Quit,
		"help": Help, `\h`: Help, `\?`: Help,
	}
	delimiterLine = regexp.MustCompile(`(?i)^\s*delimiter\s+(\S+)\s*$`)
)

// A Splitter takes lines and gives statements. The zero value is ready.
type Splitter struct {
	// NoBackslashEscapes and AnsiQuotes follow the connection's sql_mode,
	// which decides where a quoted text ends.
	NoBackslashEscapes, AnsiQuotes bool

	delimiter string // "" means ";"
	rest      string // the part of the current line not yet looked at
	line      int
	text      []byte // the statement so far
	textLine  int
	closer    string // what ends the open quote or comment, if there is one
	openLine  int
	flatten   bool // see OneLine
}

// Feed supplies the next line, with its line ending if it has one. Call Next
// until it reports false before feeding another.
func (s *Splitter) Feed(line string) {
	s.line++
	s.rest = line
	if !s.Pending() {
		if m := delimiterLine.FindStringSubmatch(line); m != nil {
			s.delimiter, s.rest = m[1], ""
		}
	}
}

// Next returns the next statement that the lines fed so far complete.
func (s *Splitter) Next() (Statement, bool) {
	for s.rest != "" {
		if s.closer != "" {
			s.scanEnclosed()
			continue
		}
		if len(s.text) == 0 {
			s.rest = strings.TrimLeft(s.rest, blanks)
			if command, ok := s.takeCommand(); ok {
				return Statement{Line: s.line, Command: command}, true
			}
		}
		vertical := s.take(`\G`)
		switch {
		case vertical || s.take(`\g`) || s.take(s.Delimiter()):
			if st := s.cut(); st.Text != "" {
				st.Vertical = vertical
				return st, true
			}
		case s.take(`\c`):
			s.cut()
		case s.rest != "":
			s.scanPlain()
		}
	}
	return Statement{}, false
}

// Finish returns the last statement, which needs no terminator; its Text is
// empty if there is none. Input that stops inside a quote or comment is an error.
func (s *Splitter) Finish() (Statement, error) {
	switch s.closer {
	case "":
		return s.cut(), nil
	case "*/":
		return Statement{}, fmt.Errorf("line %d: the comment that opens here has no closing */", s.openLine)
	}
	return Statement{}, fmt.Errorf("line %d: the quote that opens here has no closing %s", s.openLine, s.closer)
}

// Discard forgets the unfinished statement and the rest of the line.
func (s *Splitter) Discard() {
	s.cut()
	s.rest, s.closer = "", ""
}

// Pending reports whether a statement or a comment is unfinished.
func (s *Splitter) Pending() bool { return len(s.text) > 0 || s.closer != "" }

// Unfinished returns the statement so far.
func (s *Splitter) Unfinished() string { return string(s.text) }

// Awaited returns the mark that would close the open quote or comment, or "".
func (s *Splitter) Awaited() string { return s.closer }

// Delimiter returns what ends a statement: ";" unless a DELIMITER line changed it.
func (s *Splitter) Delimiter() string {
	if s.delimiter == "" {
		return ";"
	}
	return s.delimiter
}

// OneLine returns st as it could be typed again on a single line.
func (s *Splitter) OneLine(st Statement) string {
	flat := Splitter{NoBackslashEscapes: s.NoBackslashEscapes, AnsiQuotes: s.AnsiQuotes, delimiter: s.delimiter, flatten: true}
	for line := range strings.Lines(st.Text) {
		if flat.closer == "" {
			line = strings.TrimLeft(line, " \t")
		}
		flat.rest = line
		flat.Next()
	}
	if st.Vertical {
		return flat.cut().Text + `\G`
	}
	return flat.cut().Text + s.Delimiter()
}

const blanks = " \t\r\n\f\v"

func (s *Splitter) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// takeCommand consumes the rest of the line if that is a command and no more.
func (s *Splitter) takeCommand() (Command, bool) {
	word := strings.TrimRight(s.rest, blanks+";")
	if len(word) > len(Quit) { // the longest; spares a long line the copy
		return "", false
	}
	command, ok := commands[strings.ToLower(word)]
	if ok {
		s.rest = ""
	}
	return command, ok
}

func (s *Splitter) cut() Statement {
	st := Statement{Text: strings.TrimRight(string(s.text), blanks), Line: s.textLine}
	s.text = s.text[:0]
	return st
}

// keep moves n bytes of the line into the statement.
func (s *Splitter) keep(n int) {
	if len(s.text) == 0 {
		s.textLine = s.line
	}
	s.text = append(s.text, s.rest[:n]...)
	s.rest = s.rest[n:]
}

// breakLine ends the line outside quotes. The break stays, so that the line
// numbers in the server's errors count the lines that the user sees.
func (s *Splitter) breakLine() {
	s.rest = ""
	switch {
	case len(s.text) == 0:
	case s.flatten:
		s.text = append(s.text, ' ')
	default:
		s.text = append(s.text, '\n')
	}
}

// scanPlain consumes one element outside quotes and comments.
func (s *Splitter) scanPlain() {
	switch c := s.rest[0]; {
	case c == '\n' || c == '\r' || c == '#' || startsDashComment(s.rest, len(s.text) == 0):
		s.breakLine()
	case c == '\'' || c == '"' || c == '`':
		s.closer, s.openLine = s.rest[:1], s.line
		s.keep(1)
	case strings.HasPrefix(s.rest, "/*"):
		s.closer, s.openLine = "*/", s.line
		// The server runs what is in /*! ... */, so that can start a statement.
		if len(s.text) > 0 || strings.HasPrefix(s.rest, "/*!") {
			s.keep(2)
		} else {
			s.rest = s.rest[2:]
		}
	case s.take("\u00A0"): // a no-break space, as in SQL copied from a web page
		if len(s.text) > 0 {
			s.text = append(s.text, ' ')
		}
	default:
		s.keep(1)
	}
}

// startsDashComment tells "-- note" from the subtraction in "1--2". No
// statement starts with a minus, so "--note" is a comment there too.
func startsDashComment(text string, atStart bool) bool {
	return strings.HasPrefix(text, "--") && (atStart || len(text) == 2 || text[2] <= ' ' || strings.HasPrefix(text[2:], "\u00A0"))
}

// scanEnclosed consumes up to the end of the open quote or comment, or of the line.
func (s *Splitter) scanEnclosed() {
	escapes := !s.NoBackslashEscapes && (s.closer == "'" || s.closer == `"` && !s.AnsiQuotes)
	end := len(s.rest)
	for i := 0; i < len(s.rest); i++ {
		if escapes && s.rest[i] == '\\' {
			i++
		} else if strings.HasPrefix(s.rest[i:], s.closer) {
			end, s.closer = i+len(s.closer), ""
			break
		}
	}
	switch {
	case len(s.text) == 0: // a comment before the statement
		s.rest = s.rest[end:]
	case s.flatten && escapes:
		s.text = append(s.text, strings.ReplaceAll(s.rest[:end], "\n", `\n`)...)
		s.rest = s.rest[end:]
	default:
		s.keep(end)
	}
}
