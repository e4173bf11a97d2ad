package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

const configFlag = "config"

// fillFlags gives the flags that the command line left out their HSQL_* variables, and then their
// keys in the file that config names.
func fillFlags(flags *pflag.FlagSet, config *string) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "HSQL_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if text := os.Getenv(variable); text != "" && !flag.Changed {
			if problem := flags.Set(flag.Name, text); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, problem))
			}
		}
	})
	if err != nil || *config == "" {
		return err
	}
	file, err := os.Open(*config)
	if err != nil {
		return err
	}
	defer file.Close()
	settings, err := readSettings(file)
	if err != nil {
		return fmt.Errorf("%s: %w", *config, err)
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		node := settings[key]
		if err := fillFlag(flags, key, &node); err != nil {
			return fmt.Errorf("%s, line %d: %w", *config, node.Line, err)
		}
	}
	return nil
}

// readSettings reads past a line of ---, so that no setting is overlooked.
func readSettings(file io.Reader) (map[string]yaml.Node, error) {
	settings, lines := map[string]yaml.Node{}, map[string]int{}
	for documents := yaml.NewDecoder(file); ; {
		var document map[string]yaml.Node
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return settings, nil
		} else if err != nil {
			return nil, fmt.Errorf("write each setting once, as key: value; %w", err)
		}
		for key, node := range document {
			name := flagName(key)
			if other, twice := lines[name]; twice {
				return nil, fmt.Errorf("lines %d and %d both set %s", min(other, node.Line), max(other, node.Line), name)
			}
			settings[key], lines[name] = node, node.Line
		}
	}
}

func flagName(key string) string { return strings.ReplaceAll(key, "_", "-") }

func fillFlag(flags *pflag.FlagSet, key string, node *yaml.Node) error {
	flag := flags.Lookup(flagName(key))
	if flag == nil || key == configFlag || key == "help" {
		return fmt.Errorf("unknown key %q; the keys are the flags of hsql serve --help", key)
	}
	if flag.Changed {
		return nil
	}
	var text string
	var list []string
	var on bool
	switch _, takesList := flag.Value.(pflag.SliceValue); {
	case flag.Value.Type() == "bool" && node.Tag != "!!null" && node.Decode(&on) == nil:
		text = strconv.FormatBool(on)
	case takesList && node.Decode(&list) == nil:
		text = strings.Join(list, ",")
	case node.Decode(&text) != nil:
		return fmt.Errorf("%s takes one value", key)
	}
	if text == "" {
		return fmt.Errorf("%s has no value", key)
	}
	if strings.HasPrefix(text, "~") {
		return fmt.Errorf("%s starts with ~, which only a shell expands; write the whole path", key)
	}
	return flags.Set(flag.Name, text)
}
