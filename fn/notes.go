package main

import (
	"github.com/spf13/cobra"

	"github.com/awx-krm/awx-krm/fn/internal/stream"
)

// printNotes prints each note on the input once, though a base may be read many times.
func printNotes(cmd *cobra.Command) stream.Option {
	printed := map[string]bool{}
	return stream.WithNotes(func(note string) {
		if !printed[note] {
			printed[note] = true
			cmd.PrintErrln(note)
		}
	})
}
