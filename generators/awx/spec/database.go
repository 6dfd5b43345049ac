package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// Database has the fields of PostgreSQL and of the connection to it.
type Database struct {
	// Your own Secret with `host`, `port`, `database`, `username`, `password` and `type`, and optionally `sslmode` and `target_session_attrs`. Without it, `<name>-postgres-configuration` is used, and made if the database is managed. AWX and a managed server follow a new `password` with no restart.
	PostgresConfigurationSecret string `json:"postgres_configuration_secret" format:"name"`
	// Whether PostgreSQL is part of the output. By default it is, unless the database Secret's `type` is other than `managed`. Required when you provide that Secret and the input shows neither its `type` nor the cluster of another PostgreSQL operator that it belongs to.
	PostgresManaged *bool `json:"postgres_managed"`
	// The major version of PostgreSQL. It picks the default image and is part of the StatefulSet's name, so raising it needs `postgres_upgrade_from`.
	PostgresMajorVersion int `json:"postgres_major_version" default:"15" min:"13" max:"99"`
	// The names of the keys in a database Secret that another tool makes.
	PostgresSecretKeys SecretKeys `json:"postgres_secret_keys"`
	// Values to use in place of those in the Secret of an external database.
	PostgresConnection Connection `json:"postgres_connection"`
	// A Secret with the `tls.crt` and `tls.key` that every pod presents to an external database. Its optional `ca.crt` verifies the server.
	PostgresClientCertSecret string `json:"postgres_client_cert_secret" format:"name"`
	// The CA bundle that verifies the database when `sslmode` is `verify-ca` or `verify-full`, and with no `sslmode` if the server passes. The default is the client certificate's `ca.crt`, or else the trust store.
	CATrustBundle string `json:"ca_trust_bundle"`

	// Sends TCP keepalives on the connection on which the dispatcher listens.
	PostgresKeepalives bool `json:"postgres_keepalives" default:"true"`
	// Seconds of silence before the first keepalive.
	PostgresKeepalivesIdle int32 `json:"postgres_keepalives_idle" default:"5" min:"0"`
	// Seconds between keepalives.
	PostgresKeepalivesInterval int32 `json:"postgres_keepalives_interval" default:"5" min:"0"`
	// Unanswered keepalives that end the connection.
	PostgresKeepalivesCount int32 `json:"postgres_keepalives_count" default:"5" min:"0"`

	// The size that the managed database's volume starts with, 8Gi by default. It is in the claim template, which Kubernetes does not let change, so grow the volume with `postgres_volume_size`.
	PostgresStorageRequirements corev1.VolumeResourceRequirements `json:"postgres_storage_requirements"`
	// The size that a Job grows the managed database's volume to, with no restart. Its StorageClass must have `allowVolumeExpansion`. A size below the volume's is refused.
	PostgresVolumeSize *resource.Quantity `json:"postgres_volume_size" format:"size"`
	// The StorageClass of the managed database's volume. It is in the claim template too.
	PostgresStorageClass *string `json:"postgres_storage_class" format:"name"`
	// Requests and limits of the PostgreSQL container.
	PostgresResourceRequirements corev1.ResourceRequirements `json:"postgres_resource_requirements" default:"requests: {cpu: 250m, memory: 64Mi}"`
	// Annotations for the PostgreSQL pod.
	PostgresAnnotations map[string]string `json:"postgres_annotations" format:"annotations"`
	// Labels that a node must have to run PostgreSQL.
	PostgresSelector map[string]string `json:"postgres_selector" format:"labels"`
	// Taints that the PostgreSQL pod tolerates.
	PostgresTolerations []corev1.Toleration `json:"postgres_tolerations"`
	// The PriorityClass of the PostgreSQL pod.
	PostgresPriorityClass string `json:"postgres_priority_class" format:"name"`
	// Arguments for the PostgreSQL server, in sclorg's image or in Docker's.
	PostgresExtraArgs []string `json:"postgres_extra_args"`
	// Lines for `postgresql.conf`. A change restarts the server.
	PostgresExtraSettings []PostgresSetting `json:"postgres_extra_settings"`
	// More volumes for the PostgreSQL pod.
	PostgresExtraVolumes []corev1.Volume `json:"postgres_extra_volumes"`
	// More mounts for the PostgreSQL container and its init container.
	PostgresExtraVolumeMounts []corev1.VolumeMount `json:"postgres_extra_volume_mounts"`

	// Runs `postgres_init_container_commands` as root before PostgreSQL starts, for storage that ignores `fsGroup`. It does nothing on OpenShift.
	PostgresDataVolumeInit bool `json:"postgres_data_volume_init"`
	// The shell commands of `postgres_data_volume_init`. By default they give the data folder to PostgreSQL's user.
	PostgresInitContainerCommands string `json:"postgres_init_container_commands"`
	// Requests and limits of that init container. The default is those of PostgreSQL.
	PostgresInitContainerResourceRequirements *corev1.ResourceRequirements `json:"postgres_init_container_resource_requirements"`

	// No effect: the database is reached through its Service, so no pod is looked up.
	PostgresLabelSelector string `json:"postgres_label_selector"`
}

// SecretKeys names the keys of the database Secret.
type SecretKeys struct {
	// The key with the host name.
	Host string `json:"host" default:"host" format:"key"`
	// The key with the port. If the Secret lacks it, the port is 5432.
	Port string `json:"port" default:"port" format:"key"`
	// The key with the name of the database.
	Database string `json:"database" default:"database" format:"key"`
	// The key with the user name.
	Username string `json:"username" default:"username" format:"key"`
	// The key with the password.
	Password string `json:"password" default:"password" format:"key"`
	// The key with the TLS mode. If the Secret lacks it, the mode is `prefer`, or with `ca_trust_bundle` or a client certificate the strictest that works.
	SSLMode string `json:"sslmode" default:"sslmode" format:"key"`
}

// Connection has the parts of a database's address that are not secret.
type Connection struct {
	// The host name or address of the server.
	Host string `json:"host"`
	// The port of the server.
	Port int32 `json:"port" min:"1" max:"65535"`
	// The name of the database.
	Database string `json:"database"`
	// How the connection is encrypted and the server verified.
	SSLMode string `json:"sslmode" enum:"disable,allow,prefer,require,verify-ca,verify-full" flux:"true"`
}

// PostgresSetting is one line of postgresql.conf.
type PostgresSetting struct {
	// The parameter, such as `max_connections`.
	Setting string `json:"setting" required:"true" format:"word"`
	// Its value, as text or a number, without PostgreSQL's quotes.
	Value string `json:"value"`
}

// PostgresPort is the port of a managed database.
const PostgresPort = 5432

// The operator's first StatefulSets, of PostgreSQL 12, had no version in their name.
var managedHost = pattern.New(`^[^.]*-postgres(?:-(\d+))?(?:\.|$)`)

// NewestPostgres is the newest major version that has a default image.
const NewestPostgres = 18

var versionsWithDefaultImage = []int{13, 15, 16, NewestPostgres}

func (a *AWX) finishDatabase() {
	a.Managed = a.decideManaged()
	a.Secrets.Database.Generated = a.Secrets.Database.Generated && a.Managed
	a.PostgresInitContainerCommands = cmp.Or(a.PostgresInitContainerCommands, fmt.Sprintf("chown %d:0 %s && chmod 700 %[2]s", PostgresUser, instance.PostgresMount))
	a.PostgresInitContainerResourceRequirements = cmp.Or(a.PostgresInitContainerResourceRequirements, &a.PostgresResourceRequirements)
	a.PostgresStorageRequirements.Requests = withStorage(a.PostgresStorageRequirements.Requests)

	a.validateVolumeSize()
	a.fitOperatedDatabase()
	keys := a.PostgresSecretKeys
	a.expect("spec.postgres_configuration_secret", a.Secrets.Database, slices.Concat(
		kube.If(!a.Managed && a.PostgresConnection.Host == "", keys.Host),
		kube.If(a.PostgresConnection.Database == "" && !a.Source.Failed("spec.postgres_connection.database"), keys.Database),
		[]string{keys.Username},
		kube.If(a.PostgresClientCertSecret == "", keys.Password),
	)...)
	if a.Managed {
		a.validateManaged()
	} else {
		a.finishExternal()
	}
}

// libpq takes several hosts, between commas. An IPv6 address has more than one colon.
var notAHost = pattern.New(`://|[\s'"\\@]|(^|,)[^:,]*:\d*(,|$)`)

func (a *AWX) finishExternal() {
	o := a.Source
	if host := a.PostgresConnection.Host; notAHost.MatchString(flux.Mask(host)) {
		o.Errorf("spec.postgres_connection.host", "must be a host name or an address, with no scheme, user or port; the port has a key of its own")
	}
	a.noteUnverifiedDatabase()
	if a.PostgresClientCertSecret == "" {
		return
	}
	const field = "spec.postgres_client_cert_secret"
	a.DatabaseClientCert = Secret{Name: a.PostgresClientCertSecret, Given: o.Config(object.Secret, a.PostgresClientCertSecret)}
	a.expect(field, a.DatabaseClientCert, "tls.crt", "tls.key")
	if stored, _ := a.databaseValue(a.PostgresSecretKeys.SSLMode); cmp.Or(a.PostgresConnection.SSLMode, stored) == "disable" {
		o.Errorf(field, "needs TLS, but sslmode is disable; set postgres_connection.sslmode to verify-full or require")
	}
}

// TriesToVerifyDatabase says whether the user gave an authority or a certificate for the database, and no sslmode in the spec.
// Unless the Secret has one, each process then tries whether the server passes: the input cannot show that.
func (a *AWX) TriesToVerifyDatabase() bool {
	return !a.Managed && a.PostgresConnection.SSLMode == "" && (a.CATrustBundle != "" || a.PostgresClientCertSecret != "")
}

func (a *AWX) noteUnverifiedDatabase() {
	const remedy = "set postgres_connection.sslmode to verify-full to insist on it, or to prefer to do without"
	switch stored, known := a.databaseValue(a.PostgresSecretKeys.SSLMode); {
	case cmp.Or(a.PostgresConnection.SSLMode, stored) != "":
	case a.TriesToVerifyDatabase():
		field := "spec.postgres_client_cert_secret"
		if a.CATrustBundle != "" {
			field = "spec.ca_trust_bundle"
		}
		a.Source.Notef(diag.DatabaseNotVerified, field, "verifies the database only if that works when a process starts, since the input shows no sslmode; "+remedy)
	case known && a.BundleCACertSecret != "":
		a.Source.Notef(diag.DatabaseNotVerified, "spec.bundle_cacert_secret", "does not verify the database, which has no sslmode and may have another authority; "+remedy)
	}
}

// Releases that knew only these sources took a database Secret from any other, under its default name, for a managed one.
var firstSources = []string{object.Secret, "SealedSecret", "ExternalSecret", "Certificate"}

func (a *AWX) decideManaged() bool {
	secret := a.Secrets.Database
	kind, known := a.databaseValue("type")
	switch {
	case a.PostgresManaged != nil:
		if known && kind != "" && (kind == "managed") != *a.PostgresManaged && !a.Skips("database_type") {
			a.Source.Errorf("spec.postgres_managed", "is %t, but Secret %s has type %q, and the pods would refuse to start; make the two agree", *a.PostgresManaged, secret.Name, kind)
		}
		return *a.PostgresManaged
	case known:
		return kind == "managed"
	case a.PostgresConnection.Host != "", a.isOperated():
		return false
	case secret.Generated:
		return true
	case secret.PossibleSupplier != nil:
		a.Source.Notef(diag.DatabaseTypeNotShown, "spec.postgres_managed", "is taken to be true, though %s may make the database Secret; set it", secret.PossibleSupplier.Ref)
		return true
	case a.PostgresConfigurationSecret == "" && !slices.Contains(firstSources, secret.Given.Source.Kind):
		a.Source.Notef(diag.DatabaseTypeNotShown, "spec.postgres_managed", "is taken to be true, though %s makes the database Secret and does not show its `type`; set it", secret.Given.Source.Ref)
		return true
	default:
		a.Source.Errorf("spec.postgres_managed", "is required, because the input does not show the `type` in Secret %s; set true to run PostgreSQL here, or false for a database elsewhere", secret.Name)
		return false
	}
}

func (a *AWX) validateManaged() {
	o := a.Source
	for _, field := range []string{"postgres_connection", "postgres_client_cert_secret"} {
		if o.Has("spec", field) {
			o.Errorf("spec."+field, "is for an external database; remove it, or set postgres_managed: false and name a Secret whose type is not managed")
		}
	}
	if a.Secrets.Database.Generated && o.Has("spec", "postgres_secret_keys") {
		o.Errorf("spec.postgres_secret_keys", "is for a Secret that you provide; name it in postgres_configuration_secret")
	}
	if a.PostgresImage == "" && !slices.Contains(versionsWithDefaultImage, a.PostgresMajorVersion) {
		o.Errorf("spec.postgres_major_version", "has a default image only for %v; set postgres_image, or for a new instance choose one of those", versionsWithDefaultImage)
	}

	host, _ := a.databaseValue(a.PostgresSecretKeys.Host)
	match := managedHost.FindStringSubmatch(host)
	if match == nil || a.Skips(instance.CheckDatabaseVersion) {
		return
	}
	if live, _ := strconv.Atoi(cmp.Or(match[1], "12")); live != a.PostgresMajorVersion && live != a.PostgresUpgradeFrom {
		o.Errorf("spec.postgres_major_version", "is %d, but Secret %s points at PostgreSQL %d, and this would start an empty database beside it; %s",
			a.PostgresMajorVersion, a.Secrets.Database.Name, live, a.waysFrom(live))
	}
}

// waysFrom offers only what works for the major version that runs now.
func (a *AWX) waysFrom(live int) string {
	if live < 13 {
		return "awx-krm cannot run that server, so keep it running, and copy it into a new instance with old_postgres_configuration_secret"
	}
	stay, move := fmt.Sprintf("postgres_major_version: %d", live), fmt.Sprintf("postgres_upgrade_from: %d", live)
	if !slices.Contains(versionsWithDefaultImage, live) {
		stay, move = stay+" and postgres_image", move+" and postgres_upgrade_from_image"
	}
	if live > a.PostgresMajorVersion {
		return "set " + stay + " to stay"
	}
	return "set " + stay + " to stay, or " + move + " to move the data; after a move, change the Secret's host to " + a.PostgresName(a.PostgresMajorVersion)
}

func (a *AWX) databaseValue(key string) (value string, known bool) {
	if given := a.Secrets.Database.Given; given != nil {
		return given.Value(key)
	}
	return "", false
}

// PostgresName names the StatefulSet and the Service of a major version.
func (a *AWX) PostgresName(major int) string {
	return instance.PostgresName(a.Name, major)
}

// PostgresPodSelector selects the database pod of a major version.
func (a *AWX) PostgresPodSelector(major int) map[string]string {
	return a.labels().PostgresSelector(major)
}

// Address returns the connection values that override those in the database Secret. A managed database's host is its Service.
func (a *AWX) Address() Connection {
	if a.Managed {
		return Connection{Host: a.PostgresName(a.PostgresMajorVersion), Port: PostgresPort}
	}
	return a.PostgresConnection
}

// InitializesDataVolume says whether PostgreSQL has an init container.
func (a *AWX) InitializesDataVolume() bool {
	return a.Managed && a.PostgresDataVolumeInit && !a.OnOpenShift()
}

// withStorage supplies the default size, since a claim must ask for one.
func withStorage(requests corev1.ResourceList) corev1.ResourceList {
	if _, ok := requests[corev1.ResourceStorage]; ok {
		return requests
	}
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("8Gi")}
}
