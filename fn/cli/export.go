package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/awx-krm/awx-krm/fn/export"
	"github.com/awx-krm/awx-krm/fn/outdir"
)

func exportCommand() *cobra.Command {
	options := export.Options{Pause: time.Second}
	var dir, caFile string
	command := &cobra.Command{
		Use:   "export --url URL",
		Short: "Write the content of a running AWX as AWXContent files",
		Long: `export reads an AWX or an Ascender through its API, and changes nothing. It writes
a kustomization with one file for each organization and kind, and prints the
Secrets to create and what it left out. No file holds a secret.

It takes the token of a superuser or a system auditor from AWX_TOKEN or
CONTROLLER_OAUTH_TOKEN.`,
		Example: `  awx-krm export --url https://awx.example.org
  awx-krm export --url https://example.org/awx --organization Platform --output-dir platform`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for _, name := range []string{"url", "output-dir", "deployment-name", "organization", "ca-file"} {
				if flag := cmd.Flag(name); flag.Value.String() == "" && (flag.Changed || name == "url") {
					return usageError{fmt.Errorf("--%s needs a value", name)}
				}
			}
			options.Token = strings.TrimSpace(cmp.Or(os.Getenv("AWX_TOKEN"), os.Getenv("CONTROLLER_OAUTH_TOKEN")))
			if options.Token == "" || strings.ContainsFunc(options.Token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
				return usageError{errors.New("set AWX_TOKEN to a token of a superuser or a system auditor, with nothing around it")}
			}
			if caFile != "" {
				if options.CA, err = os.ReadFile(caFile); err != nil {
					return err
				}
			}
			if err := outdir.CheckNew(dir); err != nil {
				return err
			}
			// A signal ends the reading, but lets the writing finish.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			options.Progress = func(line string) { cmd.PrintErrln(line) }
			result, err := export.Run(ctx, options)
			if ctx.Err() != nil {
				return errors.New("stopped by a signal, and wrote nothing")
			} else if err != nil {
				return err
			}
			if err := outdir.Create(dir, result.Files); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. %s", dir, result.Report)
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.URL, "url", "", "AWX's address, with the path under which it is served")
	flags.StringVar(&options.Organization, "organization", "", "export only this organization")
	flags.StringVar(&dir, "output-dir", "content", "the folder to write, which must be new or empty")
	flags.StringVar(&options.DeploymentName, "deployment-name", "awx", "the name of the AWX resource that the content is for")
	flags.StringVar(&caFile, "ca-file", "", "a file with the certificate of a private CA, in PEM")
	return command
}
