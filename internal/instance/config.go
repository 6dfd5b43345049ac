package instance

import "encoding/json"

// What the scripts of an instance are told. scripts/awx_krm/config.py has the same types, and a test compares the two.
// The order of the fields is that of the JSON. Changing it changes the checksums, which restarts pods.

// Keys of the ConfigMap of scripts.
const (
	// GateFile holds a GateConfig.
	GateFile = "gate.json"
	// BootstrapFile holds a BootstrapConfig.
	BootstrapFile = "bootstrap.json"
	// BackupsFile holds a list of BackupSource. The migration Job runs the first before an upgrade.
	BackupsFile = "backups.json"
	// SecretsFile holds a SecretsConfig. It is absent if there is no secrets Job.
	SecretsFile = "secrets.json"
	// DescriptionFile holds a Description.
	DescriptionFile = "instance.json"
	// StepsFile lists the steps. A waiting gate reads it again and again, so a change rolls no Deployment.
	StepsFile = "steps"
	// KeyRotationFile names the Secrets of the previous secret key and of the new one, or is empty. It is read as StepsFile is.
	KeyRotationFile = "key-rotation"
	// ServersFile names the StatefulSets of the managed PostgreSQL, one a line. It is read as StepsFile is.
	ServersFile = "servers"
)

// Checks that skip_checks can name, and that Go asks about.
const (
	CheckDatabaseVersion     = "database_version"
	CheckBackupBeforeUpgrade = "backup_before_upgrade"
)

// GateConfig is what the spec expects, which the gate compares with the live database.
type GateConfig struct {
	// HostKey is the database Secret's key for the host.
	HostKey  string `json:"host_key"`
	Instance string `json:"instance"`
	// ManagedVersion is the major version of a managed database, and nil for an external one.
	ManagedVersion *int     `json:"managed_version"`
	SkipChecks     []string `json:"skip_checks"`
}

// BootstrapConfig is what the migration Job puts into AWX after migrating.
type BootstrapConfig struct {
	AdminEmail        string           `json:"admin_email"`
	AdminPasswordSync bool             `json:"admin_password_sync"`
	AdminUser         string           `json:"admin_user"`
	ContainerGroups   []ContainerGroup `json:"container_groups,omitempty"`
	CreatePreloadData bool             `json:"create_preload_data"`
	HopNodes          []HopNodeAddress `json:"hop_nodes"`
}

// ContainerGroup is a container group to create.
type ContainerGroup struct {
	MaxConcurrentJobs int32  `json:"max_concurrent_jobs"`
	MaxForks          int32  `json:"max_forks"`
	Name              string `json:"name"`
	// Pod is what AWX merges into its default pod.
	Pod json.RawMessage `json:"pod"`
}

// HopNodeAddress is a receptor hop node to register.
type HopNodeAddress struct {
	Name string `json:"name"`
	// External is its address outside the cluster, if it has one.
	External string `json:"external"`
	// Port is that of the external address, or 0 for 443.
	Port int32 `json:"port,omitempty"`
}

// BackupSource tells the migration Job how to find a backup's Job or CronJob.
type BackupSource struct {
	// ConfigMap is the one with the backup's scripts.
	ConfigMap string `json:"config_map"`
	Scheduled bool   `json:"scheduled"`
}

// SecretsConfig says which Secrets the secrets Job makes.
type SecretsConfig struct {
	Database        ManagedDatabase       `json:"database"`
	Instance        string                `json:"instance"`
	Labels          map[string]string     `json:"labels"`
	MonitoringToken string                `json:"monitoring_token,omitempty"`
	Secrets         map[SecretRole]string `json:"secrets"`
}

// ManagedDatabase is the content of a new database Secret, apart from its password.
type ManagedDatabase struct {
	Database string `json:"database"`
	Host     string `json:"host"`
	Port     string `json:"port"`
	Type     string `json:"type"`
	Username string `json:"username"`
}

// Description tells the backup and restore Jobs about an instance. A backup in another kustomization
// reads it from the cluster, and may be from another release of awx-krm, so never remove or rename a field.
type Description struct {
	Name     string              `json:"name"`
	Steps    []Step              `json:"steps"`
	Database DatabaseDescription `json:"database"`
	Secrets  []SecretUse         `json:"secrets"`
	// RestoreDigest is that of the AWXRestore among the steps.
	RestoreDigest string `json:"restore_digest,omitempty"`
	// Proxy has the proxy's variables, apart from those in proxy_secret.
	Proxy map[string]string `json:"proxy,omitempty"`
}

// DatabaseDescription says how to reach the database, given its Secret.
type DatabaseDescription struct {
	Managed bool            `json:"managed"`
	Keys    DatabaseKeys    `json:"keys"`
	Address DatabaseAddress `json:"address"`
	CAFile  string          `json:"ca_file"`
}

// DatabaseKeys names the keys of the database Secret.
type DatabaseKeys struct {
	Host     string `json:"host"`
	Port     string `json:"port"`
	Database string `json:"database"`
	Username string `json:"username"`
	Password string `json:"password"`
	SSLMode  string `json:"sslmode"`
}

// DatabaseAddress has values to use in place of the Secret's. An empty one leaves the Secret's.
type DatabaseAddress struct {
	Host     string `json:"host"`
	Port     int32  `json:"port"`
	Database string `json:"database"`
	SSLMode  string `json:"sslmode"`
}

// SecretUse is a Secret that the instance uses, and its key in a backup's secrets.yml.
type SecretUse struct {
	Key  string `json:"key"`
	Name string `json:"name"`
}
