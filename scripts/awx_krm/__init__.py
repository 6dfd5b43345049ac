"""The Python that runs in the cluster. Importing a module reads nothing: its main() reads what was rendered.

Start from the module that a container runs:

    make_secrets      the secrets Job
    make_token        the same Job with monitoring
    volume            the Job of postgres_volume_size
    migrate           the migration Job
    gate              the init container of web and task
    probation         the task container's first act
    database_restart  its watch over the managed database
    task_probe        its probe
    drain, end_jobs   its last acts
    hop_drain         the last act of a hop node
    backup, restore   the Jobs of AWXBackup and AWXRestore
    content           the Job and the CronJobs of AWXContent
    upgrade, copy_in  the Jobs of database moves
    enrol, health     the Jobs of ClusterFederation
    scaleway          the hook of EdgeIngress

A pod gets that module and those that it imports, and not this file.
"""
