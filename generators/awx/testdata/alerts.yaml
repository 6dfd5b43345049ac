# What alerts_test.go gives to promtool. Samples are five minutes apart, time starts at 0, and `_` is no sample.
# Write a row of zeros as 0+0x99, since YAML reads 0x99 as a number.

# The AWX demo is monitored in the namespaces a and b. One of that name in c is not, and all is wrong with it.
healthy:
  kube_service_info{namespace="a", service="demo-monitoring"}: 1x99
  kube_deployment_spec_replicas{namespace="a", deployment="demo-web"}: 1x99
  kube_deployment_spec_replicas{namespace="a", deployment="demo-task"}: 1x99
  kube_deployment_status_replicas_available{namespace="a", deployment="demo-web"}: 1x99
  kube_deployment_status_replicas_available{namespace="a", deployment="demo-task"}: 1x99
  up{namespace="a", job="demo-monitoring", pod="one"}: 1x99
  awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: 40x99
  kube_configmap_info{namespace="a", configmap="nightly-backup"}: 1x99
  kubelet_volume_stats_capacity_bytes{namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}: 10000x99
  kubelet_volume_stats_available_bytes{namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}: 3000x99

  kube_service_info{namespace="b", service="demo-monitoring"}: 1x99
  kube_deployment_spec_replicas{namespace="b", deployment="demo-web"}: 1x99
  kube_deployment_spec_replicas{namespace="b", deployment="demo-task"}: 1x99
  kube_deployment_status_replicas_available{namespace="b", deployment="demo-web"}: 1x99
  kube_deployment_status_replicas_available{namespace="b", deployment="demo-task"}: 1x99
  up{namespace="b", job="demo-monitoring", pod="one"}: 1x99
  awx_instance_remaining_capacity{namespace="b", job="demo-monitoring", node_type="control"}: 40x99
  kube_configmap_info{namespace="b", configmap="nightly-backup"}: 1x99
  kube_job_owner{namespace="b", job_name="nightly-backup-2", owner_kind="CronJob", owner_name="nightly-backup"}: 1x99
  kube_job_status_start_time{namespace="b", job_name="nightly-backup-2"}: 20x99
  kube_job_complete{namespace="b", job_name="nightly-backup-2", condition="true"}: 1x99
  kube_cronjob_status_last_successful_time{namespace="b", cronjob="nightly-backup"}: 30x99

  kube_service_info{namespace="c", service="demo-service"}: 1x99
  kube_deployment_spec_replicas{namespace="c", deployment="demo-task"}: 1x99
  kube_deployment_status_replicas_available{namespace="c", deployment="demo-web"}: 1x99
  kube_deployment_status_replicas_available{namespace="c", deployment="demo-task"}: 0+0x99
  kube_job_status_active{namespace="c", job_name="demo-migration-0123456789"}: 0x3 1x99
  kube_job_status_start_time{namespace="c", job_name="demo-migration-0123456789"}: 0+0x99
  kube_job_info{namespace="c", job_name="demo-secrets-0123456789"}: 1x99
  kube_job_status_start_time{namespace="c", job_name="demo-secrets-0123456789"}: 0+0x99
  kube_job_failed{namespace="c", job_name="demo-secrets-0123456789", condition="true"}: 1x99
  kube_configmap_info{namespace="c", configmap="nightly-backup"}: 1x99
  kube_cronjob_next_schedule_time{namespace="c", cronjob="nightly-backup"}: 0+0x99
  kube_job_owner{namespace="c", job_name="nightly-backup-1", owner_kind="CronJob", owner_name="nightly-backup"}: 1x99
  kube_job_status_start_time{namespace="c", job_name="nightly-backup-1"}: 0+0x99
  kube_job_failed{namespace="c", job_name="nightly-backup-1", condition="true"}: 1x99
  kubelet_volume_stats_capacity_bytes{namespace="c", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}: 10000x99
  kubelet_volume_stats_available_bytes{namespace="c", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}: 1x99

cases:
  - name: all is well where it is monitored
    firing: {30m: [], 8h: []}

  - name: web has no pod, so there is no target either
    series:
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-web"}: 0x6 1x99
      up{namespace="a", job="demo-monitoring", pod="one"}: _x6 1x99
    firing: {5m: [], 30m: ['{alertname="AWXWebDown", namespace="a", deployment="demo-web"}'], 35m: []}

  - name: task is down in both namespaces, and two kube-state-metrics report it
    series:
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-task"}: 0+0x99
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-task", instance="second"}: 0+0x99
      kube_service_info{namespace="a", service="demo-monitoring", instance="second"}: 1x99
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: _
      kube_deployment_status_replicas_available{namespace="b", deployment="demo-task"}: 0+0x99
    firing:
      30m:
        - '{alertname="AWXTaskDown", namespace="a", deployment="demo-task"}'
        - '{alertname="AWXTaskDown", namespace="b", deployment="demo-task"}'

  - name: scaled to zero on purpose
    series:
      kube_deployment_spec_replicas{namespace="a", deployment="demo-web"}: 0+0x99
      kube_deployment_spec_replicas{namespace="a", deployment="demo-task"}: 0+0x99
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-web"}: 0+0x99
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-task"}: 0+0x99
      up{namespace="a", job="demo-monitoring", pod="one"}: _
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: _
    firing: {2h: []}

  - name: a rollout, in which the new pod is slow to answer and capacity is gone for a moment
    series:
      up{namespace="a", job="demo-monitoring", pod="one"}: 1x6 stale
      up{namespace="a", job="demo-monitoring", pod="two"}: 0x5 1x99
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-task"}: 1x4 0 1x99
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: 40x4 0 0 40x99
    firing: {20m: [], 25m: [], 30m: [], 35m: []}

  - name: a migration has an hour, and excuses only its own namespace
    series:
      kube_deployment_status_replicas_available{namespace="a", deployment="demo-web"}: 0+0x99
      kube_deployment_status_replicas_available{namespace="b", deployment="demo-web"}: 0+0x99
      kube_job_status_active{namespace="a", job_name="demo-migration-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-migration-0123456789"}: 0+0x99
    firing:
      65m: ['{alertname="AWXWebDown", namespace="b", deployment="demo-web"}']
      70m:
        - '{alertname="AWXWebDown", namespace="a", deployment="demo-web"}'
        - '{alertname="AWXWebDown", namespace="b", deployment="demo-web"}'

  - name: the control nodes are full, whatever an execution node has
    series:
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: 0+0x99
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="execution"}: 50x99
    firing: {10m: [], 15m: ['{alertname="AWXNoCapacity", namespace="a", job="demo-monitoring"}']}

  - name: no node is enabled, at first because a new version waits for running jobs
    series:
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: _
      kube_job_status_active{namespace="a", job_name="demo-migration-0123456789"}: 1x24 0x99
      kube_job_status_start_time{namespace="a", job_name="demo-migration-0123456789"}: 0+0x99
    firing: {2h: [], 150m: ['{alertname="AWXNoCapacity", namespace="a", job="demo-monitoring"}']}

  - name: the login is refused
    series:
      up{namespace="a", job="demo-monitoring", pod="one"}: 0+0x99
      awx_instance_remaining_capacity{namespace="a", job="demo-monitoring", node_type="control"}: _
    firing: {10m: [], 30m: ['{alertname="AWXMetricsDown", namespace="a", deployment="demo-web"}']}

  - name: a failed Job counts until a later one of its name has succeeded
    series:
      kube_job_info{namespace="a", job_name="demo-migration-aaaaaaaaaa"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-migration-aaaaaaaaaa"}: 0+0x99
      kube_job_failed{namespace="a", job_name="demo-migration-aaaaaaaaaa", condition="true"}: 1x99
      kube_job_failed{namespace="a", job_name="demo-migration-aaaaaaaaaa", condition="false"}: 0+0x99
      kube_job_info{namespace="a", job_name="demo-migration-bbbbbbbbbb"}: _x4 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-migration-bbbbbbbbbb"}: _x4 1200x99
      kube_job_complete{namespace="a", job_name="demo-migration-bbbbbbbbbb", condition="true"}: _x8 1x99
      kube_job_info{namespace="a", job_name="demo-secrets-cccccccccc"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-secrets-cccccccccc"}: 5x99
      kube_job_complete{namespace="a", job_name="demo-secrets-cccccccccc", condition="true"}: 1x99
    firing: {30m: ['{alertname="AWXJobFailed", namespace="a", job_name="demo-migration-aaaaaaaaaa"}'], 45m: []}

  - name: the other Jobs fail, and so does one of another instance
    series:
      kube_job_info{namespace="a", job_name="recover-restore-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="recover-restore-0123456789"}: 0+0x99
      kube_job_failed{namespace="a", job_name="recover-restore-0123456789", condition="true"}: 1x99
      kube_job_info{namespace="a", job_name="demo-postgres-upgrade-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-postgres-upgrade-0123456789"}: 0+0x99
      kube_job_failed{namespace="a", job_name="demo-postgres-upgrade-0123456789", condition="true"}: 1x99
      kube_job_info{namespace="a", job_name="demo-metrics-utility-gather-29000000"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-metrics-utility-gather-29000000"}: 0+0x99
      kube_job_failed{namespace="a", job_name="demo-metrics-utility-gather-29000000", condition="true"}: 1x99
      kube_job_info{namespace="a", job_name="demo-two-migration-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="demo-two-migration-0123456789"}: 0+0x99
      kube_job_failed{namespace="a", job_name="demo-two-migration-0123456789", condition="true"}: 1x99
    firing:
      10m:
        - '{alertname="AWXJobFailed", namespace="a", job_name="recover-restore-0123456789"}'
        - '{alertname="AWXJobFailed", namespace="a", job_name="demo-postgres-upgrade-0123456789"}'
        - '{alertname="AWXJobFailed", namespace="a", job_name="demo-metrics-utility-gather-29000000"}'

  - name: a scheduled backup fails although the other namespace has a later one, until one by hand succeeds
    series:
      kube_job_owner{namespace="a", job_name="nightly-backup-0", owner_kind="CronJob", owner_name="nightly-backup"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="nightly-backup-0"}: 0+0x99
      kube_job_complete{namespace="a", job_name="nightly-backup-0", condition="true"}: 1x99
      kube_job_owner{namespace="a", job_name="nightly-backup-1", owner_kind="CronJob", owner_name="nightly-backup"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="nightly-backup-1"}: 10x99
      kube_job_status_start_time{namespace="a", job_name="nightly-backup-1", instance="second"}: 10x99
      kube_job_failed{namespace="a", job_name="nightly-backup-1", condition="true"}: 1x99
      kube_job_owner{namespace="a", job_name="by-hand", owner_kind="CronJob", owner_name="nightly-backup"}: _x4 1x99
      kube_job_status_start_time{namespace="a", job_name="by-hand"}: _x4 1200x99
      kube_job_complete{namespace="a", job_name="by-hand", condition="true"}: _x8 1x99
    firing: {30m: ['{alertname="AWXBackupFailed", namespace="a", job_name="nightly-backup-1"}'], 45m: []}

  - name: a single backup fails, and so does a CronJob that is no AWXBackup
    series:
      kube_job_info{namespace="a", job_name="once-backup-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="once-backup-0123456789"}: 0+0x99
      kube_job_failed{namespace="a", job_name="once-backup-0123456789", condition="true"}: 1x99
      kube_job_info{namespace="a", job_name="wiki-backup-29000000"}: 1x99
      kube_job_owner{namespace="a", job_name="wiki-backup-29000000", owner_kind="CronJob", owner_name="wiki-backup"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="wiki-backup-29000000"}: 0+0x99
      kube_job_failed{namespace="a", job_name="wiki-backup-29000000", condition="true"}: 1x99
      kube_cronjob_next_schedule_time{namespace="a", cronjob="wiki-backup"}: 0+0x99
    firing: {2h: ['{alertname="AWXBackupFailed", namespace="a", job_name="once-backup-0123456789"}']}

  - name: a scheduled content run fails, until the next one succeeds
    series:
      kube_configmap_info{namespace="a", configmap="demo-content-job"}: 1x99
      kube_job_info{namespace="a", job_name="site-content-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="site-content-0123456789"}: 0+0x99
      kube_job_complete{namespace="a", job_name="site-content-0123456789", condition="true"}: 1x99
      kube_job_owner{namespace="a", job_name="site-content-1", owner_kind="CronJob", owner_name="site-content"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="site-content-1"}: 10x99
      kube_job_failed{namespace="a", job_name="site-content-1", condition="true"}: 1x99
      kube_job_owner{namespace="a", job_name="site-content-2", owner_kind="CronJob", owner_name="site-content"}: _x4 1x99
      kube_job_status_start_time{namespace="a", job_name="site-content-2"}: _x4 1200x99
      kube_job_complete{namespace="a", job_name="site-content-2", condition="true"}: _x8 1x99
    firing: {30m: ['{alertname="AWXContentFailed", namespace="a", job_name="site-content-1"}'], 45m: []}

  - name: the content of a commit fails although a schedule succeeds, and a CronJob fails where there is no content
    series:
      kube_configmap_info{namespace="a", configmap="demo-content-job"}: 1x99
      kube_job_info{namespace="a", job_name="site-content-0123456789"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="site-content-0123456789"}: 0+0x99
      kube_job_failed{namespace="a", job_name="site-content-0123456789", condition="true"}: 1x99
      kube_job_owner{namespace="a", job_name="site-content-1", owner_kind="CronJob", owner_name="site-content"}: 1x99
      kube_job_status_start_time{namespace="a", job_name="site-content-1"}: 10x99
      kube_job_complete{namespace="a", job_name="site-content-1", condition="true"}: 1x99
      kube_job_owner{namespace="b", job_name="wiki-content-1", owner_kind="CronJob", owner_name="wiki-content"}: 1x99
      kube_job_status_start_time{namespace="b", job_name="wiki-content-1"}: 10x99
      kube_job_failed{namespace="b", job_name="wiki-content-1", condition="true"}: 1x99
    firing: {2h: ['{alertname="AWXContentFailed", namespace="a", job_name="site-content-0123456789"}']}

  - name: a backup does not start
    series:
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: 0+0x99
    firing: {90m: [], 95m: ['{alertname="AWXBackupOverdue", namespace="a", cronjob="nightly-backup"}']}

  # The last run began at 0. Read as UTC, a schedule of Paris is due again an hour later.
  - name: an old kube-state-metrics ignores the zone of a daily backup, which is late only on the next day
    series:
      kube_cronjob_info{namespace="a", cronjob="nightly-backup", schedule="15 2 * * *"}: 1x400
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: 3600x400
      kube_cronjob_created{namespace="a", cronjob="nightly-backup"}: -999999x400
      kube_cronjob_status_last_schedule_time{namespace="a", cronjob="nightly-backup"}: 0+0x400
      kube_cronjob_status_last_successful_time{namespace="a", cronjob="nightly-backup"}: 60x400
      kube_service_info{namespace="a", service="demo-monitoring"}: 1x400
      kube_configmap_info{namespace="a", configmap="nightly-backup"}: 1x400
    firing: {3h: [], 26h: [], 27h: ['{alertname="AWXBackupOverdue", namespace="a", cronjob="nightly-backup"}']}

  - name: an old kube-state-metrics, and a weekly backup that has not run yet, after six days and after eight
    series:
      kube_cronjob_info{namespace="a", cronjob="nightly-backup", schedule="0 2 * * SUN"}: 1x99
      kube_cronjob_created{namespace="a", cronjob="nightly-backup"}: -518400x99
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: -514800x99
      kube_cronjob_info{namespace="b", cronjob="nightly-backup", schedule="0 2 * * SUN"}: 1x99
      kube_cronjob_created{namespace="b", cronjob="nightly-backup"}: -691200x99
      kube_cronjob_next_schedule_time{namespace="b", cronjob="nightly-backup"}: -687600x99
    firing: {1h: ['{alertname="AWXBackupOverdue", namespace="b", cronjob="nightly-backup"}']}

  - name: an old kube-state-metrics, and a monthly and an hourly backup that last ran 20 days ago
    series:
      kube_cronjob_info{namespace="a", cronjob="nightly-backup", schedule="0 2 1 * *"}: 1x99
      kube_cronjob_created{namespace="a", cronjob="nightly-backup"}: -1728000x99
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: -1724400x99
      kube_cronjob_info{namespace="b", cronjob="nightly-backup", schedule="5 * * * *"}: 1x99
      kube_cronjob_created{namespace="b", cronjob="nightly-backup"}: -1728000x99
      kube_cronjob_next_schedule_time{namespace="b", cronjob="nightly-backup"}: -1724400x99
    firing: {1h: ['{alertname="AWXBackupOverdue", namespace="b", cronjob="nightly-backup"}']}

  - name: one that knows the zone is believed
    series:
      kube_cronjob_info{namespace="a", cronjob="nightly-backup", schedule="0 2,3 * * *", timezone="Europe/Paris"}: 1x99
      kube_cronjob_created{namespace="a", cronjob="nightly-backup"}: 0+0x99
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: 3600x99
    firing: {3h: ['{alertname="AWXBackupOverdue", namespace="a", cronjob="nightly-backup"}']}

  - name: a first backup hangs, while that of the other namespace has succeeded
    series:
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: 86400x99
      kube_cronjob_status_last_schedule_time{namespace="a", cronjob="nightly-backup"}: 0+0x99
      kube_cronjob_next_schedule_time{namespace="b", cronjob="nightly-backup"}: 86400x99
      kube_cronjob_status_last_schedule_time{namespace="b", cronjob="nightly-backup"}: 0+0x99
    firing: {6h: [], 7h: ['{alertname="AWXBackupOverdue", namespace="a", cronjob="nightly-backup"}']}

  - name: a later backup hangs, and a suspended one is not due
    series:
      kube_cronjob_next_schedule_time{namespace="a", cronjob="nightly-backup"}: 86400x99
      kube_cronjob_status_last_schedule_time{namespace="a", cronjob="nightly-backup"}: 100x99
      kube_cronjob_status_last_successful_time{namespace="a", cronjob="nightly-backup"}: 50x99
      kube_cronjob_status_last_schedule_time{namespace="b", cronjob="nightly-backup"}: 100x99
    firing: {7h: ['{alertname="AWXBackupOverdue", namespace="a", cronjob="nightly-backup"}']}

  - name: the volume will be full within days
    series:
      kubelet_volume_stats_available_bytes{namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}: 4200-10x99
    firing:
      2h: []
      3h: ['{alertname="AWXDatabaseVolumeFilling", namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}']

  - name: the volume has little room, and then almost none
    series:
      kubelet_volume_stats_available_bytes{namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}: 1400x12 400x99
    firing:
      1h: ['{alertname="AWXDatabaseVolumeFilling", namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}']
      70m:
        - '{alertname="AWXDatabaseVolumeFilling", namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}'
        - '{alertname="AWXDatabaseVolumeAlmostFull", namespace="a", persistentvolumeclaim="postgres-15-demo-postgres-15-0"}'

# A test in promtool's own form, of the text that people get.
texts:
  interval: 5m
  input_series:
    - {series: 'kube_service_info{namespace="a", service="demo-monitoring"}', values: 1x9}
    - {series: 'kubelet_volume_stats_capacity_bytes{namespace="a", persistentvolumeclaim="postgres-18-demo-postgres-18-0"}', values: 100x9}
    - {series: 'kubelet_volume_stats_available_bytes{namespace="a", persistentvolumeclaim="postgres-18-demo-postgres-18-0"}', values: 3x9}
  alert_rule_test:
    - alertname: AWXDatabaseVolumeAlmostFull
      eval_time: 10m
      exp_alerts:
        - exp_labels: {severity: critical, namespace: a, persistentvolumeclaim: postgres-18-demo-postgres-18-0}
          exp_annotations:
            summary: The volume of AWX's database is almost full.
            description: PVC a/postgres-18-demo-postgres-18-0 has 3% free. PostgreSQL stops when it is full. Raise postgres_volume_size.
