package awx

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/secrets"
)

// The kinds that run a database, or stand before one.
var databaseKinds = append(secrets.DatabaseKinds(), "Service", "StatefulSet", "Deployment", "Pooler")

// DatabaseProviders picks the input objects that the instance's database depends on, for the choice of the
// sync wave. An external database is matched by name: its host and its Secret are named after the object that runs it.
func DatabaseProviders(a *spec.AWX, objects []*input.Object) []*input.Object {
	if a.Managed {
		// A PVC that the user creates in advance, under the name that the StatefulSet would give it.
		claim := a.PostgresClaim()
		return []*input.Object{a.Source.FindApplied(object.Claim, claim)}
	}
	host := a.PostgresConnection.Host
	if given := a.Secrets.Database.Given; host == "" && given != nil {
		host, _ = given.Value(a.PostgresSecretKeys.Host)
	}
	words := strings.Split(host+"."+a.Secrets.Database.Name, ".")
	return slices.DeleteFunc(slices.Clone(objects), func(o *input.Object) bool {
		namedAfter := func(word string) bool { return word == o.Name || strings.HasPrefix(word, o.Name+"-") }
		return !slices.Contains(databaseKinds, o.Kind) || !slices.ContainsFunc(words, namedAfter)
	})
}
