package instance

// What the Jobs with a ConfigMap of their own are told. The note in config.go holds here too.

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

// ContentConfig is the JobFile of all AWXContents of an instance.
type ContentConfig struct {
	// Digest sums up all that the Job goes by. Its pod has it in a variable too, and so can tell that it is out of date.
	Digest string `json:"digest"`
	// Parts are the files of ContentVolume, and ItemsDigest is the SHA-256 of all of them.
	Parts       []string                   `json:"parts"`
	ItemsDigest string                     `json:"items_digest"`
	Resources   map[string]ContentResource `json:"resources"`
	// RequiredSecrets are keys that are not optional, as <Secret>/<key>.
	RequiredSecrets []string `json:"required_secrets"`

	Instance Description `json:"instance"`
	// URL is that of the web pods' Service, up to api/.
	URL       string `json:"url"`
	AdminUser string `json:"admin_user"`
	// ContainerGroups and HopNodes name what the migration Job makes.
	ContainerGroups []string `json:"container_groups"`
	HopNodes        []string `json:"hop_nodes"`
	// Held says that the AWXRestore has hold_automation: true.
	Held       bool     `json:"held"`
	SkipChecks []string `json:"skip_checks"`
}

// ContentResource is what one AWXContent says beside its items.
type ContentResource struct {
	Prune    bool   `json:"prune"`
	Schedule string `json:"schedule"`
}

// S3 is a place in an S3-compatible store.
type S3 struct {
	Bucket            string `json:"bucket"`
	Prefix            string `json:"prefix"`
	Endpoint          string `json:"endpoint"`
	Region            string `json:"region"`
	CredentialsSecret string `json:"credentials_secret"`
}
