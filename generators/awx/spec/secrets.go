package spec

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Secret is one of the Secrets that every instance needs.
type Secret struct {
	Name string
	Role instance.SecretRole
	// Generated says that nobody else provides it, so the secrets Job does.
	Generated bool
	// Given is the Secret as the input has it, or nil if it is not in the input.
	Given *input.Config
	// PossibleSupplier is the object that may make it, where the input does not show that.
	PossibleSupplier *input.Object
}

// Secrets are the Secrets that every instance needs.
type Secrets struct {
	AdminPassword, SecretKey, BroadcastWebsocket, Database, ReceptorCA, WorkSigning Secret
}

// All lists them.
func (s Secrets) All() []Secret {
	return []Secret{s.AdminPassword, s.SecretKey, s.BroadcastWebsocket, s.Database, s.ReceptorCA, s.WorkSigning}
}

func (a *AWX) finishSecrets() {
	a.Secrets = Secrets{
		AdminPassword:      a.secret(instance.AdminPassword, a.AdminPasswordSecret),
		SecretKey:          a.secret(instance.SecretKey, a.SecretKeySecret),
		BroadcastWebsocket: a.secret(instance.BroadcastWebsocket, a.BroadcastWebsocketSecret),
		Database:           a.secret(instance.DatabaseSecret, a.PostgresConfigurationSecret),
		ReceptorCA:         a.meshSecret(instance.ReceptorCA),
		WorkSigning:        a.meshSecret(instance.WorkSigning),
	}
	a.expect("spec.admin_password_secret", a.Secrets.AdminPassword, "password")
	a.expect("spec.secret_key_secret", a.Secrets.SecretKey, instance.SecretKeyKey)
	a.expect("spec.broadcast_websocket_secret", a.Secrets.BroadcastWebsocket, "secret")
	a.expect("metadata.name", a.Secrets.ReceptorCA)
	a.expect("metadata.name", a.Secrets.WorkSigning)
	a.finishPreviousSecretKey()
}

func (a *AWX) finishPreviousSecretKey() {
	if a.PreviousSecretKeySecret == "" {
		return
	}
	const field = "spec.previous_secret_key_secret"
	a.PreviousSecretKey = a.secret("", a.PreviousSecretKeySecret)
	a.expect(field, a.PreviousSecretKey, instance.SecretKeyKey)
	if a.PreviousSecretKey.Name == a.Secrets.SecretKey.Name {
		a.Source.Errorf(field, "names the Secret of the current key; put the new key in another Secret, and name that in secret_key_secret")
	}
}

func (a *AWX) secret(role instance.SecretRole, named string) Secret {
	if named == "" {
		return a.secretByDefault(role, "")
	}
	if given := a.Source.Config(object.Secret, named); given != nil {
		return Secret{Name: given.Name, Role: role, Given: given}
	}
	return Secret{Name: named, Role: role}
}

// secretByDefault is for a Secret that no field names.
func (a *AWX) secretByDefault(role instance.SecretRole, suffix string) Secret {
	names := a.Source.Names()
	for _, name := range names {
		if given := a.Source.Config(object.Secret, role.Name(name)+suffix); given != nil {
			return Secret{Name: given.Name, Role: role, Given: given}
		}
	}
	secret := Secret{Name: role.Name(names[0]) + suffix, Role: role}
	// Some controllers refuse to replace a Secret that they did not make, so a Job must not get there first.
	if secret.PossibleSupplier = a.Source.PossibleSupplier(role, secret.Name); secret.PossibleSupplier == nil {
		secret.Generated = role != instance.SecretKey || !a.mayBeSupplied(secret.Name)
	}
	return secret
}

// mayBeSupplied is for a Secret of another namespace, which may be copied to the AWX, or be where an AWX with no namespace is applied.
func (a *AWX) mayBeSupplied(name string) bool {
	return slices.ContainsFunc(a.Source.Elsewhere(object.Secret, name), func(secret input.Located) bool {
		return (a.Source.Namespace == "" || secret.Source.IsCopied()) && secret.Source.In(secret.Namespace).Find(instance.KindAWX, a.Name) == nil
	})
}

func (a *AWX) expect(field string, secret Secret, keys ...string) {
	if supplier := secret.PossibleSupplier; supplier != nil {
		remedy := "if it is not, let the input show the names, or for a new instance take that Secret from `awx-krm secrets`"
		if strings.HasSuffix(field, "_secret") {
			remedy = "if it is, set this field to the Secret's name; " + remedy
		}
		a.Source.Notef(diag.SecretNameNotShown, field, "%s may be what supplies Secret %s, so no Job makes it, and the pods wait for it; %s", supplier.Ref, secret.Name, remedy)
	}
	a.Source.Expect(input.Need{Field: field, Kind: object.Secret, Name: secret.Name, Keys: keys, Role: secret.Role, Generated: secret.Generated})
}

// finishNamedSecrets gives the other Secrets the names that they have after kustomize's prefixes
// and suffixes. A backup reads those names from a file, which kustomize does not correct.
func (a *AWX) finishNamedSecrets() {
	names := []*string{
		&a.LDAPCACertSecret, &a.LDAPPasswordSecret, &a.BundleCACertSecret, &a.EEPullCredentialsSecret, &a.MetricsUtilitySecret,
		&a.PostgresClientCertSecret, &a.OldPostgresConfigurationSecret, &a.RouteTLSSecret, &a.IngressTLSSecret, &a.ImagePullSecret,
	}
	for i := range a.ImagePullSecrets {
		names = append(names, &a.ImagePullSecrets[i])
	}
	for i := range a.IngressHosts {
		names = append(names, &a.IngressHosts[i].TLSSecret)
	}
	for i := range a.ExtraSettingsFiles.Secrets {
		names = append(names, &a.ExtraSettingsFiles.Secrets[i].Name)
	}
	for _, name := range names {
		*name = a.Source.SecretName(*name)
	}
	a.expect("spec.ee_pull_credentials_secret", Secret{Name: a.EEPullCredentialsSecret}, "url", "username", "password")
	a.expect("spec.old_postgres_configuration_secret", Secret{Name: a.OldPostgresConfigurationSecret}, "host", "database", "username")
}
