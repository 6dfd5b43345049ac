package spec

import (
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/codes"
)

// Secret is one of the Secrets that every instance needs.
type Secret struct {
	Name string
	// Role is the end of its default name, such as "secret-key".
	Role string
	// Generated says that nobody else provides it, so the secrets Job does.
	Generated bool
	// Given is the Secret as the input has it, or nil if it is not in the input.
	Given *input.Config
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
		AdminPassword:      a.secret("admin-password", a.AdminPasswordSecret),
		SecretKey:          a.secret("secret-key", a.SecretKeySecret),
		BroadcastWebsocket: a.secret("broadcast-websocket", a.BroadcastWebsocketSecret),
		Database:           a.secret("postgres-configuration", a.PostgresConfigurationSecret),
		ReceptorCA:         a.secret("receptor-ca", ""),
		WorkSigning:        a.secret("receptor-work-signing", ""),
	}
	a.expectKeys("spec.admin_password_secret", a.Secrets.AdminPassword, "password")
	a.expectKeys("spec.secret_key_secret", a.Secrets.SecretKey, "secret_key")
	a.expectKeys("spec.broadcast_websocket_secret", a.Secrets.BroadcastWebsocket, "secret")
}

func (a *AWX) secret(role, named string) Secret {
	candidates := []string{named}
	if named == "" {
		candidates = a.Source.Names()
		for i := range candidates {
			candidates[i] += "-" + role
		}
	}
	for _, name := range candidates {
		if given := a.Source.Config("Secret", name); given != nil {
			return Secret{Name: given.Name, Role: role, Given: given}
		}
	}
	return Secret{Name: candidates[0], Role: role, Generated: named == ""}
}

// expectKeys only warns, because a controller may add keys to a Secret that Git holds.
func (a *AWX) expectKeys(field string, secret Secret, keys ...string) {
	if secret.Given == nil || secret.Given.Indirect {
		return
	}
	for _, key := range keys {
		if _, ok := secret.Given.Data[key]; !ok {
			a.Source.Warnf(codes.UnusedField, field, "Secret %s has no key %q, and the pods will not start without it; add it", secret.Name, key)
		}
	}
}
