package awx

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
)

// DescriptionFile is the key of the Description in the ConfigMap <name>-scripts.
const DescriptionFile = "instance.json"

// Description tells the backup and restore Jobs about an instance. A backup in another kustomization
// reads it from the cluster, and may be from another release of awx-krm, so never remove or rename a field.
type Description struct {
	Name     string              `json:"name"`
	Steps    []string            `json:"steps"`
	Database databaseDescription `json:"database"`
	Secrets  []SecretUse         `json:"secrets"`
	// RestoreDigest is that of the AWXRestore among the steps.
	RestoreDigest string `json:"restore_digest,omitempty"`
	// Proxy has the proxy's variables, apart from those in proxy_secret.
	Proxy map[string]string `json:"proxy,omitempty"`
}

type databaseDescription struct {
	Managed bool            `json:"managed"`
	Keys    spec.SecretKeys `json:"keys"`
	Address spec.Connection `json:"address"`
	CAFile  string          `json:"ca_file"`
}

// SecretUse is a Secret that the instance uses, and its key in a backup's secrets.yml.
type SecretUse struct {
	Key  string `json:"key"`
	Name string `json:"name"`
}

// Describe describes an instance.
func Describe(a *spec.AWX) Description {
	return Description{
		Name:     a.Name,
		Steps:    append([]string{}, a.Steps...),
		Database: databaseDescription{Managed: a.Managed, Keys: a.PostgresSecretKeys, Address: a.Address(), CAFile: a.CATrustBundle},
		Secrets:  secretUses(a),
		Proxy:    describeProxy(a),

		RestoreDigest: a.RestoreDigest,
	}
}

// secretUses has the same keys as the operator's backups, so that the operator can restore those of awx-krm.
func secretUses(a *spec.AWX) []SecretUse {
	uses := []SecretUse{
		{"secretKeySecret", a.Secrets.SecretKey.Name},
		{"adminPasswordSecret", a.Secrets.AdminPassword.Name},
		{"broadcastWebsocketSecret", a.Secrets.BroadcastWebsocket.Name},
		{"postgresConfigurationSecret", a.Secrets.Database.Name},
		{a.Named("receptor-ca"), a.Secrets.ReceptorCA.Name},
		{a.Named("receptor-work-signing"), a.Secrets.WorkSigning.Name},
		{"route_tls_secret", a.RouteTLSSecret},
		{"ldap_cacert_secret", a.LDAPCACertSecret},
		{"ldap_password_secret", a.LDAPPasswordSecret},
		{"bundle_cacert_secret", a.BundleCACertSecret},
		{"ee_pull_credentials_secret", a.EEPullCredentialsSecret},
		{"postgres_client_cert_secret", a.PostgresClientCertSecret},
		{"metrics_utility_secret", a.MetricsUtilitySecret},
		{"proxy_secret", a.ProxySecret},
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
		uses = append(uses, SecretUse{name, name})
	}
	return slices.DeleteFunc(uses, func(use SecretUse) bool { return use.Name == "" })
}
