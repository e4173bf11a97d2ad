package main

import (
	"errors"
	"fmt"
	"os"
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
	text, err := os.ReadFile(*config)
	if err != nil {
		return err
	}
	var settings map[string]yaml.Node
	if err := yaml.Unmarshal(text, &settings); err != nil {
		return fmt.Errorf("%s: %w", *config, err)
	}
	for key, node := range settings {
		if err := fillFlag(flags, key, &node); err != nil {
			return fmt.Errorf("%s, line %d: %w", *config, node.Line, err)
		}
	}
	return nil
}

func fillFlag(flags *pflag.FlagSet, key string, node *yaml.Node) error {
	flag := flags.Lookup(strings.ReplaceAll(key, "_", "-"))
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
	return flags.Set(flag.Name, text)
}
