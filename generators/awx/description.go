package awx

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Describe describes an instance to the Jobs that copy its data.
func Describe(a *spec.AWX) instance.Description {
	return instance.Description{
		Name:  a.Name,
		Steps: append([]instance.Step{}, a.Steps...),
		Database: instance.DatabaseDescription{
			Managed: a.Managed,
			Keys:    instance.DatabaseKeys(a.PostgresSecretKeys),
			Address: instance.DatabaseAddress(a.Address()),
			CAFile:  a.CATrustBundle,
		},
		Secrets:       secretUses(a),
		RestoreDigest: a.RestoreDigest,
		Proxy:         describeProxy(a),
	}
}

// secretUses has the same keys as the operator's backups, so that the operator can restore those of awx-krm.
func secretUses(a *spec.AWX) []instance.SecretUse {
	uses := []instance.SecretUse{
		{Key: "secretKeySecret", Name: a.Secrets.SecretKey.Name},
		{Key: "adminPasswordSecret", Name: a.Secrets.AdminPassword.Name},
		{Key: "broadcastWebsocketSecret", Name: a.Secrets.BroadcastWebsocket.Name},
		{Key: "postgresConfigurationSecret", Name: a.Secrets.Database.Name},
		// With the generation, so that no restore brings back keys that were replaced.
		{Key: instance.ReceptorCA.Name(a.Name) + a.MeshSuffix(), Name: a.Secrets.ReceptorCA.Name},
		{Key: instance.WorkSigning.Name(a.Name) + a.MeshSuffix(), Name: a.Secrets.WorkSigning.Name},
		{Key: "route_tls_secret", Name: a.RouteTLSSecret},
		{Key: "ldap_cacert_secret", Name: a.LDAPCACertSecret},
		{Key: "ldap_password_secret", Name: a.LDAPPasswordSecret},
		{Key: "bundle_cacert_secret", Name: a.BundleCACertSecret},
		{Key: "ee_pull_credentials_secret", Name: a.EEPullCredentialsSecret},
		{Key: "postgres_client_cert_secret", Name: a.PostgresClientCertSecret},
		{Key: "metrics_utility_secret", Name: a.MetricsUtilitySecret},
		{Key: "proxy_secret", Name: a.ProxySecret},
		// A backup stores this key in place of the other until the rotation is done.
		{Key: "previous_secret_key_secret", Name: a.PreviousSecretKey.Name},
	}
	others := slices.Clone(a.ImagePullSecrets)
	for _, host := range a.IngressHosts {
		others = append(others, host.TLSSecret)
	}
	for _, file := range a.ExtraSettingsFiles.Secrets {
		others = append(others, file.Name)
	}
	slices.Sort(others)
	for _, name := range slices.Compact(others) {
		uses = append(uses, instance.SecretUse{Key: name, Name: name})
	}
	return slices.DeleteFunc(uses, func(use instance.SecretUse) bool { return use.Name == "" })
}
