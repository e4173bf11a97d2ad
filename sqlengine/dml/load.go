package dml

import (
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/sqlerr"
	"hsql/sqlengine/dml/infile"
	"hsql/value"
)

// loader turns the records of LOAD DATA into rows.
type loader struct {
	*insert
	records *infile.Reader
	// skip counts the leading records that are still to be ignored.
	skip   int64
	fields []destination
	// charset decodes the fields. It is nil for UTF-8 and binary.
	charset  func([]byte) ([]byte, bool)
	set      []assignment
	setReads []int
}

// destination is where a field goes: a user variable if that has a name, or else a column.
type destination struct {
	column   int
	variable string
}

func (ins *insert) fromFile(n *plan.LoadData, parsed *ast.Load) (source, error) {
	if !n.Local || parsed == nil {
		return source{}, codeNotAllowed.New("hsql reads no files on the server; use LOAD DATA LOCAL")
	}
	l := &loader{insert: ins, skip: n.IgnoreNum}
	if err := l.prepare(n, parsed); err != nil {
		return source{}, err
	}
	file, err := ins.ctx.LoadInfile(n.File)
	if err != nil {
		return source{}, err
	}
	l.records = infile.NewReader(file, infile.Format{
		FieldEnd: n.FieldsTerminatedBy, Quote: n.FieldsEnclosedBy, Escape: n.FieldsEscapedBy,
		LineStart: n.LinesStartingBy, LineEnd: n.LinesTerminatedBy,
	})
	return source{next: l.next, close: file.Close}, nil
}

func (l *loader) prepare(n *plan.LoadData, parsed *ast.Load) error {
	if parsed.Fields != nil && parsed.Fields.TerminatedBy != nil && len(parsed.Fields.TerminatedBy.Val) == 0 || n.LinesTerminatedBy == "" {
		return sqlerr.Unsupported("LOAD DATA with an empty terminator")
	}
	if name := strings.ToLower(n.Charset); name != "" && name != "binary" && !strings.HasPrefix(name, "utf8") {
		charset, err := sql.ParseCharacterSet(name)
		if err != nil || charset.MaxLength() != 1 || charset.Encoder() == nil {
			return sqlerr.Unsupported("LOAD DATA in the character set " + value.Quote(name) + "; save the file as UTF-8")
		}
		l.charset = charset.Encoder().Decode
	}
	for _, name := range parsed.Columns {
		if variable, ok := strings.CutPrefix(name.String(), "@"); ok {
			l.fields = append(l.fields, destination{variable: variable})
		} else {
			l.fields = append(l.fields, destination{column: l.layout.Mapping.ColumnIndex(name.String())})
		}
	}
	for column := range l.columns {
		if len(parsed.Columns) == 0 && !l.columns[column].Invisible {
			l.fields = append(l.fields, destination{column: column})
		}
	}
	for _, item := range parsed.SetExprs {
		column := l.layout.Mapping.ColumnIndex(item.Name.Name.String())
		if _, isDefault := item.Expr.(*ast.Default); isDefault || column < 0 {
			continue
		}
		e, err := l.compile(n.SetExprs[column], l.byName(&l.setReads))
		if err != nil {
			return err
		}
		l.set = append(l.set, assignment{column, e})
	}
	return nil
}

func (l *loader) next() error {
	record, err := l.nextRecord()
	if err != nil {
		return err
	}
	for column := range l.columns {
		l.row[column] = value.Null
	}
	for i, to := range l.fields {
		field := infile.Field{Null: true}
		if i < len(record) {
			field = record[i]
		} else if to.variable == "" {
			continue
		}
		if err := l.store(field, to); err != nil {
			return err
		}
	}
	for _, item := range l.set {
		if l.row[item.column], err = l.evaluate(item.column, item.value, l.scope(l.row, l.setReads)); err != nil {
			return err
		}
		l.given[item.column] = true
	}
	// NULL is checked only now, since SET may have replaced it.
	for column, given := range l.given {
		if given {
			if err := l.insert.set(column, l.row[column], nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextRecord passes ignored and blank lines, and checks the number of fields.
func (l *loader) nextRecord() ([]infile.Field, error) {
	for {
		record, err := l.records.Next()
		code, problem := codeTooFewFields, "Row %d doesn't contain data for all columns"
		switch {
		case err != nil:
			return nil, err
		case l.skip > 0:
			l.skip--
			continue
		case len(record) == len(l.fields):
			return record, nil
		case len(record) == 0 && len(l.fields) == 1:
			return []infile.Field{{}}, nil
		case len(record) == 0:
			continue
		case len(record) > len(l.fields):
			code, problem = codeTooManyFields, "Row %d was truncated; it contained more data than there were input columns"
		}
		if problem = fmt.Sprintf(problem, l.rowNumber); !l.lenient {
			return nil, code.New("%s: it has %d fields and %d are expected; check FIELDS TERMINATED BY and ENCLOSED BY",
				problem, len(record), len(l.fields))
		}
		code.Warn(l.ctx, "%s", problem)
		return record, nil
	}
}

func (l *loader) store(field infile.Field, to destination) (err error) {
	if l.charset != nil && (to.variable != "" || !l.columns[to.column].Type.Kind.IsBinary()) {
		decoded, ok := l.charset([]byte(field.Text))
		if !ok {
			return sqlerr.WrongFieldValue.New("Row %d holds %s, which is not in the file's character set", l.rowNumber, value.Quote(field.Text))
		}
		field.Text = string(decoded)
	}
	var v any
	if !field.Null {
		v = field.Text
	}
	if to.variable != "" {
		return l.ctx.SetUserVariable(l.ctx, to.variable, v, types.LongText)
	}
	l.row[to.column], err = l.convert(to.column, v, types.LongText)
	l.given[to.column] = true
	return err
}
