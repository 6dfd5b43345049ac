package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/internal/instance"
)

// What may change in an object that decides where data is, which key opens it, or which backups exist.
// All else is a risk. testdata/harmless.txt shows what these tables come to.

// exemption covers the changes under some places that pass its test, which gets the length of the place's path.
type exemption struct {
	places []string
	test   func(l leaf, depth int) bool
}

type harmless []exemption

var anyObject = harmless{
	anyChange("apiVersion|sops", "metadata.labels"),
	{[]string{"metadata.annotations.*"}, func(l leaf, _ int) bool { return !isInstruction(l.path[2]) }},
}

// instructions are the annotations that tell a controller or a plugin what to do with data, or where to fetch a value.
const instructions = "*cnpg.io|*crunchydata.com|*percona.com|sealedsecrets.bitnami.com|avp.kubernetes.io|reflector.*|replicator.*|secret-generator.*"

func isInstruction(annotation string) bool {
	domain, name, _ := strings.Cut(annotation, "/")
	return isOneOf(domain, instructions) && !isOneOf(name, "reloadedAt|pgbackrest-backup|reflection-*|replicate-to*|replication-*")
}

var anyPod = anyChange("spec.**.resources|labels|annotations|*Annotations|affinity|nodeAffinity|nodeSelector|tolerations|topologySpreadConstraints|" +
	"*riorityClassName|schedulerName|imagePull*|*ecurityContext|seccompProfile|*Probe|probes|terminationGracePeriodSeconds|terminationMessage*|" +
	"serviceAccountName|automountServiceAccountToken|enableServiceLinks|shareProcessNamespace|dnsConfig|dnsPolicy|ports|preStop")

// inSource is for a Secret, what makes it, and the store that this names. The Secret's name is judged by looking it up.
var inSource = harmless{
	anyChange(
		"type|immutable", "metadata.finalizers",
		"spec.**.labels|annotations|refreshInterval|refreshAfter|refreshTime|resyncInterval|instantUpdates|syncWindows|retrySettings|timeout",
		"spec.**.rolloutRestartTargets|hmacSecretData|caBundle|caProvider|caCertSecretRef|tls|secretType",
		"spec.**.target|destination.name|type|immutable", "spec.**.template.metadata|type|immutable", "spec.output.secret.name|type",
		"spec.secretName|externalSecretName|namespaces|managedKubeConfigMapReferences", "spec.secretTemplates|secretObjects.*.type",
	),
	byDefault("Owner", "spec.**.target.creationPolicy"), byDefault("Retain", "spec.**.deletionPolicy"), byDefault("Periodic", "spec.**.refreshPolicy"),
	byDefault("SecretStore", "spec.**.secretStoreRef.kind"), byDefault("Replace", "spec.**.mergePolicy"), byDefault("v2", "spec.**.engineVersion"),
	byDefault("Default", "spec.**.conversionStrategy"), byDefault("None", "spec.**.decodingStrategy|metadataPolicy"),
}

var inVolume = harmless{
	anyChange("spec.resources|capacity|volumeAttributesClassName|mountOptions"),
	becoming("Retain", "spec.persistentVolumeReclaimPolicy"),
}

var inService = harmless{
	anyChange("spec.ports|type|clusterIP*|ipFamil*|*oadBalancer*|*TrafficPolicy|sessionAffinity*|publishNotReadyAddresses"),
}

// inServer is for what serverFields leaves of a workload. The API server refuses a change to its selector or to the spec of a claim template.
var inServer = harmless{
	anyPod,
	anyChange(
		"spec.selector|serviceName|podManagementPolicy|updateStrategy|strategy|minReadySeconds|revisionHistoryLimit", "spec.volumeClaimTemplates.*.spec",
		"spec.persistentVolumeClaimRetentionPolicy", // which protect.Threats judges
		// These set up an empty volume, tune the server, or rotate a password.
		"spec.**.env.TZ|POSTGRES*_USER|POSTGRES*_DB|POSTGRES*_DATABASE|POSTGRES*_PASSWORD|POSTGRES_INITDB_ARGS|POSTGRES_HOST_AUTH_METHOD|"+
			"POSTGRESQL_MAX_*|POSTGRESQL_SHARED_BUFFERS|POSTGRESQL_EFFECTIVE_CACHE_SIZE|POSTGRESQL_LOG_DESTINATION",
	),
	{[]string{"spec.replicas"}, func(l leaf, _ int) bool { return l.new == nil || l.new == int64(0) || l.new == int64(1) }},
	byDefault("0", "spec.ordinals.start"),
	sameBuild("spec.template.spec.containers|initContainers.*.image"),
}

// inDatabaseOperator has, by the end of its API groups, what may change in an operator's cluster and in its other kinds.
var inDatabaseOperator = map[string]harmless{
	"cnpg.io": {
		anyPod,
		anyChange(
			"spec.description|instances|*SyncReplicas|replicationSlots|superuserSecret|enableSuperuserAccess|certificates|serviceAccountTemplate",
			"spec.*Delay|*Timeout|primaryUpdate*|nodeMaintenanceWindow|monitoring|logLevel|enablePDB|ephemeralVolumesSizeLimit",
			"spec.storage|walStorage.size|resizeInUseVolumes", "spec.postgresql.pg_hba|pg_ident|ldap|synchronous|shared_preload_libraries",
			"spec.managed.services", "spec.managed.roles.*.passwordSecret|comment|connectionLimit",
			"spec.backup.target", "spec.**.*Credentials|endpointCA|compression|maxParallel|jobs",
			"spec.immediate|target|online*", "spec.pgbouncer|deploymentStrategy|serviceTemplate", // a ScheduledBackup, a Pooler
		),
		added("spec.backup|walStorage", "spec.plugins|externalClusters.*", "spec.managed.roles.*"),
		keptLonger("spec.**.retentionPolicy"), asOften("spec.schedule"), byDefault("false", "spec.suspend"),
		tuning("spec.postgresql.parameters.*"), sameBuild("spec.imageName", "spec.images.*.image"),
	},
	"acid.zalan.do": {
		anyPod,
		anyChange(
			"spec.numberOfInstances|maintenanceWindows|allowedSourceRanges|tls|enableShmVolume|sidecars|connectionPooler|enable*Pooler|enable*LoadBalancer|*NodePort",
			"spec.volume.size|iops|throughput", "spec.patroni.pg_hba|ttl|loop_wait|retry_timeout|slots|failsafe_mode",
		),
		added("spec.users|databases|preparedDatabases.*"), becoming("true", "spec.enableLogicalBackup"),
		keptLonger("spec.logicalBackupRetention"), asOften("spec.logicalBackupSchedule"),
		tuning("spec.postgresql.parameters.*"), sameBuild("spec.dockerImage"),
	},
	"crunchydata.com":  inCrunchy,
	"pgv2.percona.com": inCrunchy,
}

var inCrunchy = harmless{
	anyPod,
	anyChange(
		"spec.monitoring|instrumentation|pmm|logcollector|userInterface|proxy|service|replicaService|expose*|custom*TLSSecret|tls|tlsOnly|secrets|crVersion",
		"spec.authentication|disableDefaultPodScheduling", "spec.instances.*.replicas|minAvailable", "spec.users.*.password",
		"spec.patroni.dynamicConfiguration.postgresql.pg_hba", "spec.backups.pgbackrest.image|jobs|log|manual|repoHost|sidecars",
	),
	added("spec.users|instances.*", "spec.backups.pgbackrest.repos.*", "spec.backups.pgbackrest.repos.*.schedules.*"),
	keptLonger("spec.backups.pgbackrest.global.*-retention-full|*-retention-diff|*-retention-archive"), asOften("spec.backups.pgbackrest.repos.*.schedules.*"),
	tuning("spec.config.parameters.*", "spec.patroni.dynamicConfiguration.postgresql.parameters.*"), sameBuild("spec.image"),
}

// inInstaller is for a HelmRelease, or the cluster of another operator.
var inInstaller = harmless{anyPod, anyChange("spec.**.interval|timeout|metrics")}

// inSchedule is for a backup's CronJob. Rules of their own judge its schedule, its suspension and its claim.
var inSchedule = harmless{
	anyPod,
	anyChange(
		"spec.schedule|suspend|timeZone|concurrencyPolicy|startingDeadlineSeconds|*JobsHistoryLimit",
		"spec.jobTemplate.spec.activeDeadlineSeconds|backoffLimit|podFailurePolicy|ttlSecondsAfterFinished",
		"spec.**.image|restartPolicy|readOnly|emptyDir|hostAliases", "spec.**.env.TZ|AWX_KRM_*|*_proxy|*_PROXY|*_CA_BUNDLE|SSL_CERT_*",
		"spec.**.items.spec*",
	),
	// The others are the claim, logins, authorities and scratch space.
	{[]string{"spec.**.volumes|volumeMounts.*"}, func(l leaf, depth int) bool {
		return !isOneOf(l.path[depth-1], instance.JobScriptsVolume+"|awx-krm-work|/opt/awx-krm|/var/run/awx-krm")
	}},
	added("spec.**.containers|initContainers|items.*"),
}

// inBackupConfig is for an instance.BackupConfig.
var inBackupConfig = harmless{
	anyChange("keep|claim|instance|compress|partition_hours", "s3.region|credentials_secret"),
	added("s3"), becoming("true", "verify"), becoming("false", "skip_data"), becoming("", "pg_dump_suffix"),
}

// riskyParameters are those of PostgreSQL that say where its files and tables are, or how surely it writes them.
const riskyParameters = "data_directory|config_file|include*|port|search_path|default_tablespace|fsync|full_page_writes|synchronous_commit|wal_level|" +
	"wal_sync_method|data_sync_retry|zero_damaged_pages|ignore_*|allow_system_table_mods|archive_mode|archive_command|archive_library|" +
	"restore_command|recovery_*|primary_conninfo"

func isRiskyParameter(name string) bool {
	return isOneOf(strings.ReplaceAll(strings.ToLower(name), "-", "_"), riskyParameters)
}

// others leaves the changes that are not known to be harmless.
func (h harmless) others(changes []leaf) []leaf {
	all := slices.Concat(anyObject, h)
	return slices.DeleteFunc(changes, func(l leaf) bool {
		return slices.ContainsFunc(all, func(e exemption) bool {
			return slices.ContainsFunc(e.places, func(place string) bool {
				depth, found := l.under(place)
				return found && e.test(l, depth)
			})
		})
	})
}

func anyChange(places ...string) exemption {
	return exemption{places, func(leaf, int) bool { return true }}
}

// added covers a place that is new as a whole.
func added(places ...string) exemption {
	return exemption{places, func(l leaf, depth int) bool { return l.existed < depth }}
}

func becoming(value string, places ...string) exemption {
	return exemption{places, func(l leaf, _ int) bool { return fmt.Sprint(l.new) == value }}
}

// byDefault covers a default that is spelt out, or left out.
func byDefault(value string, places ...string) exemption {
	isDefault := func(v any) bool { return v == nil || fmt.Sprint(v) == value }
	return exemption{places, func(l leaf, _ int) bool { return isDefault(l.old) && isDefault(l.new) }}
}

func tuning(places ...string) exemption {
	return exemption{places, func(l leaf, depth int) bool { return !isRiskyParameter(l.path[depth-1]) }}
}

func sameBuild(places ...string) exemption {
	return exemption{places, func(l leaf, _ int) bool { return isSameBuild(fmt.Sprint(l.old), fmt.Sprint(l.new)) }}
}

// keptLonger covers a retention, such as 30d, that rises in the same unit.
func keptLonger(places ...string) exemption {
	read := func(value any) (int, string) {
		text := fmt.Sprint(value)
		unit := strings.TrimLeft(text, "0123456789")
		amount, _ := strconv.Atoi(strings.TrimSuffix(text, unit)) // or 0
		return amount, unit
	}
	return exemption{places, func(l leaf, _ int) bool {
		old, oldUnit := read(l.old)
		new, newUnit := read(l.new)
		return new >= old && newUnit == oldUnit
	}}
}

// asOften covers a schedule that only moves to another time.
func asOften(places ...string) exemption {
	return exemption{places, func(l leaf, _ int) bool {
		old := frequency(fmt.Sprint(l.old))
		return old > 0 && old == frequency(fmt.Sprint(l.new))
	}}
}
