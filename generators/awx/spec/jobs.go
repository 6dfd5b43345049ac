package spec

// Jobs has the fields for the Jobs and CronJobs that awx-krm generates. They are not for the jobs that AWX runs.
type Jobs struct {
	// Annotations for the pods of all Jobs and CronJobs, those of this AWX's backups and restores included.
	JobAnnotations map[string]string `json:"job_annotations" format:"annotations"`
}
