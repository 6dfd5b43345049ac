package cli

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/awx-krm/awx-krm/internal/manual"
)

// checkShell checks each call of awx-krm in a script, and each YAML file that it writes.
func (p *manualPage) checkShell(script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			err = errors.Join(err, checkCall(node))
		case *syntax.Stmt:
			var target, document string
			for _, redirect := range node.Redirs {
				if redirect.Hdoc != nil {
					document = wordText(redirect.Hdoc.Parts)
				} else {
					target = wordText(redirect.Word.Parts)
				}
			}
			if document != "" && path.Ext(target) == ".yaml" {
				err = errors.Join(err, p.checkYAML(manual.Block{Text: "# " + target + "\n" + document}))
			}
		}
		return true
	})
	return err
}

func checkCall(call *syntax.CallExpr) error {
	var words []string
	for _, word := range call.Args {
		words = append(words, wordText(word.Parts))
	}
	if len(words) > 2 && slices.Equal(words[:2], []string{"go", "run"}) {
		words = words[2:]
	}
	if len(words) == 0 || path.Base(words[0]) != "awx-krm" {
		return nil
	}
	command, args, err := rootCommand().Find(words[1:])
	if err == nil {
		command.InitDefaultHelpFlag()
		err = command.ParseFlags(args)
	}
	if err == nil && !command.Flags().Changed("help") {
		err = errors.Join(command.ValidateArgs(command.Flags().Args()), command.ValidateRequiredFlags(), command.ValidateFlagGroups())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(words, " "), err)
	}
	return nil
}

// wordText is a word without its quotes, and with an x for whatever the shell would expand.
func wordText(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += wordText(part.Parts)
		default:
			text += "x"
		}
	}
	return text
}
