package instance

// What the Jobs that copy data are told. The note in config.go holds here too.

// JobFile is the key of one of these types in the Job's own ConfigMap.
const JobFile = "job.json"

// SavedSpecFile is the key of the AWX's spec in a backup's ConfigMap. Each backup stores a copy.
const SavedSpecFile = "spec.yaml"

// BackupConfig is the JobFile of a backup.
type BackupConfig struct {
	// Claim is empty with s3_only.
	Claim    string `json:"claim"`
	Compress bool   `json:"compress"`
	// Deployment is the name of the AWX.
	Deployment string `json:"deployment"`
	// Instance is nil if the input lacks the AWX. The Job then reads DescriptionFile from the cluster.
	Instance       *Description `json:"instance,omitempty"`
	Keep           int          `json:"keep"`
	Name           string       `json:"name"`
	PartitionHours int32        `json:"partition_hours"`
	PgDumpSuffix   string       `json:"pg_dump_suffix"`
	S3             *S3          `json:"s3"`
	Scheduled      bool         `json:"scheduled"`
	SkipData       bool         `json:"skip_data"`
	Verify         bool         `json:"verify"`
}

// RestoreConfig is the JobFile of a restore.
type RestoreConfig struct {
	BackupDir    string `json:"backup_dir"`
	BackupName   string `json:"backup_name"`
	DrainSeconds int64  `json:"drain_seconds"`
	Force        bool   `json:"force"`
	// Generated has the role of each Secret that awx-krm may generate, by the Secret's name.
	Generated map[string]SecretRole `json:"generated"`
	Hold      *bool                 `json:"hold"`
	Instance  Description           `json:"instance"`
	Labels    map[string]string     `json:"labels"`
	// ManagedVersion is nil for an external database, and if skip_checks has database_version.
	ManagedVersion *int `json:"managed_version"`
	// Provided names the Secrets that the input holds.
	Provided   []string `json:"provided"`
	S3         *S3      `json:"s3"`
	SkipChecks []string `json:"skip_checks"`
	SkipData   bool     `json:"skip_data"`
	// Source says which backup the restore asks for, in a form that the database stores.
	Source string `json:"source"`
	Step   Step   `json:"step"`
}

// UpgradeConfig is the JobFile of postgres_upgrade_from.
type UpgradeConfig struct {
	DrainSeconds int64       `json:"drain_seconds"`
	Instance     Description `json:"instance"`
	OldHost      string      `json:"old_host"`
	SkipChecks   []string    `json:"skip_checks"`
	Step         Step        `json:"step"`
}

// CopyConfig is the JobFile of old_postgres_configuration_secret.
type CopyConfig struct {
	DrainSeconds int64       `json:"drain_seconds"`
	Instance     Description `json:"instance"`
	PgDumpSuffix string      `json:"pg_dump_suffix"`
	SkipChecks   []string    `json:"skip_checks"`
	Step         Step        `json:"step"`
}

// S3 is a place in an S3-compatible store.
type S3 struct {
	Bucket            string `json:"bucket"`
	Prefix            string `json:"prefix"`
	Endpoint          string `json:"endpoint"`
	Region            string `json:"region"`
	CredentialsSecret string `json:"credentials_secret"`
}
