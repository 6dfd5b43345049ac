package outdir

import (
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/secrets"
)

var fluxVariable = pattern.New(`^\$\{\w+\}$`)

// SecretWarnings names the Secrets that should not go into a folder that will be published.
func SecretWarnings(entries []generators.Entry) []diag.Diagnostic {
	var warnings []diag.Diagnostic
	for _, entry := range entries {
		if entry.GroupKind() != object.Secret {
			continue
		}
		secret := object.New(entry.Node)
		if key := keyInClear(secret); key != "" && !diag.SecretNotEncrypted.IgnoredBy(secret.Annotations) {
			warnings = append(warnings, diag.Diagnostic{
				Severity: diag.Warning, Code: diag.SecretNotEncrypted.Name, Ref: entry.Ref, File: entry.File,
				Message: redact.Key(key) + " goes into the output folder unencrypted; encrypt the Secret with SOPS, or keep it out of the input",
			})
		}
	}
	return warnings
}

func keyInClear(secret *object.Object) string {
	content := secrets.Read(secret)
	for _, key := range content.Keys() {
		// Flux also decrypts a value that is a whole SOPS file.
		if value := content.Data[key]; value != "" && !secrets.HasSOPSValue(value) && !fluxVariable.MatchString(value) {
			return key
		}
	}
	return ""
}
