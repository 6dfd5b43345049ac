package input

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// A maker is an object from which a controller makes Secrets. It is indexed under this kind, by their names.
const secretMaker = "(maker of a Secret)"

// ZalandoSuffix ends the name of each Secret of Zalando's PostgreSQL operator.
const ZalandoSuffix = ".credentials.postgresql.acid.zalan.do"

// secretNamePaths says where a maker names its one Secret. Without a name there, the Secret takes the maker's.
var secretNamePaths = map[string][]string{
	"ExternalSecret":      {"spec", "target", "name"},
	"SealedSecret":        nil,
	"Certificate":         {"spec", "secretName"},
	"OnePasswordItem":     nil,
	"VaultStaticSecret":   {"spec", "destination", "name"},
	"VaultDynamicSecret":  {"spec", "destination", "name"},
	"VaultPKISecret":      {"spec", "destination", "name"},
	"AzureKeyVaultSecret": {"spec", "output", "secret", "name"},
	"InfisicalSecret":     {"spec", "managedSecretReference", "secretName"},
	"SecretImport":        nil,
}

// secretNames lists the Secrets that o makes, if it has the name given. Their order does not depend on that name.
func (o *Object) secretNames(name string) []string {
	if path, isMaker := secretNamePaths[o.Kind]; isMaker {
		return []string{cmp.Or(yamlnode.Text(o.Node, path...), name)}
	}
	var names []string
	switch o.Kind + "." + o.Group() {
	case "SopsSecret.isindir.github.com":
		for _, template := range yamlnode.Items(o.Node, "spec", "secretTemplates") {
			names = append(names, yamlnode.Text(template, "name"))
		}
	case "SecretProviderClass.secrets-store.csi.x-k8s.io":
		for _, synced := range yamlnode.Items(o.Node, "spec", "secretObjects") {
			names = append(names, yamlnode.Text(synced, "secretName"))
		}
	case "ClusterExternalSecret.external-secrets.io":
		names = []string{cmp.Or(yamlnode.Text(o.Node, "spec", "externalSecretSpec", "target", "name"), yamlnode.Text(o.Node, "spec", "externalSecretName"), name)}
	case "Cluster.postgresql.cnpg.io":
		names = []string{name + "-app", name + "-superuser"}
	case "postgresql.acid.zalan.do":
		for _, user := range o.zalandoUsers() {
			names = append(names, strings.ReplaceAll(user, "_", "-")+"."+name+ZalandoSuffix)
		}
	case "PostgresCluster.postgres-operator.crunchydata.com":
		for _, user := range yamlnode.Items(o.Node, "spec", "users") {
			names = append(names, name+"-pguser-"+yamlnode.Text(user, "name"))
		}
		if names == nil {
			names = []string{name + "-pguser-" + name}
		}
	}
	return names
}

func (o *Object) zalandoUsers() []string {
	users := []string{"postgres"}
	for _, entry := range yamlnode.Entries(yamlnode.Lookup(o.Node, "spec", "users")) {
		users = append(users, entry.Key)
	}
	return users
}

// madeNames lists every name by which users may know the Secrets that o makes.
func (o *Object) madeNames() []string {
	var names []string
	for _, name := range o.Names() {
		names = append(names, o.secretNames(name)...)
	}
	// The controller does not heed this name, but it reads as if it did.
	if o.Kind == "SealedSecret" {
		names = append(names, yamlnode.Text(o.Node, "spec", "template", "metadata", "name"))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// made describes the Secret that o makes, and that the user knows by the name written.
func (o *Object) made(written string) *Config {
	index := 0
	for _, name := range o.Names() {
		index = max(index, slices.Index(o.secretNames(name), written))
	}
	c := &Config{Name: o.secretNames(o.Name)[index], Indirect: true, Source: o, values: map[string]string{}}
	switch o.Kind {
	case "SealedSecret":
		c.Data = yamlnode.Strings(o.Node, "spec", "encryptedData")
		c.Type = secretType(yamlnode.Text(o.Node, "spec", "template", "type"))
		c.showKeys(slices.Collect(maps.Keys(c.Data))...)
		c.showTemplate(yamlnode.Strings(o.Node, "spec", "template", "data"))
		c.moreKeys = len(c.Data) == 0
	case "ExternalSecret":
		c.showExternalSecret()
	case "SopsSecret":
		template := yamlnode.Items(o.Node, "spec", "secretTemplates")[index]
		c.values, c.Type = yamlnode.Strings(template, "data"), secretType(yamlnode.Text(template, "type"))
		decodeBase64(c.values)
		maps.Copy(c.values, yamlnode.Strings(template, "stringData"))
	case "Certificate":
		c.Type = "kubernetes.io/tls"
		c.showKeys("tls.crt", "tls.key", "ca.crt")
		c.moreKeys = o.Has("spec", "keystores") || o.Has("spec", "additionalOutputFormats")
	case "VaultStaticSecret", "VaultDynamicSecret":
		for _, template := range yamlnode.Entries(yamlnode.Lookup(o.Node, "spec", "destination", "transformation", "templates")) {
			c.showTemplate(map[string]string{template.Key: yamlnode.Text(template.Value, "text")})
		}
		c.moreKeys = true
	case "postgresql":
		c.showKeys("username", "password")
	default:
		c.moreKeys = true
	}
	return c
}

// showExternalSecret follows the controller: a template's keys take the place of the fetched ones, unless it merges them.
func (c *Config) showExternalSecret() {
	spec := yamlnode.Lookup(c.Source.Node, "spec")
	template := yamlnode.Lookup(spec, "target", "template")
	templated, hasTemplateFrom := yamlnode.Strings(template, "data"), len(yamlnode.Items(template, "templateFrom")) > 0
	if len(templated) == 0 && !hasTemplateFrom || yamlnode.Text(template, "mergePolicy") == "Merge" {
		for _, fetched := range yamlnode.Items(spec, "data") {
			c.showKeys(yamlnode.Text(fetched, "secretKey"))
		}
		c.moreKeys = len(yamlnode.Items(spec, "dataFrom")) > 0
	}
	c.showTemplate(templated)

	// With another policy the Secret is not the controller's alone.
	creates := slices.Contains([]string{"", "Owner", "Orphan"}, yamlnode.Text(spec, "target", "creationPolicy"))
	if creates {
		c.Type = secretType(yamlnode.Text(template, "type"))
	}
	c.moreKeys = c.moreKeys || hasTemplateFrom || !creates || len(c.values) == 0
}

func (c *Config) showKeys(keys ...string) {
	for _, key := range keys {
		c.values[key] = notShown
	}
}

// showTemplate takes the values that hold no Go template as they stand.
func (c *Config) showTemplate(data map[string]string) {
	for key, value := range data {
		if c.values[key] = value; strings.Contains(value, "{{") {
			c.values[key] = notShown
		}
	}
}
