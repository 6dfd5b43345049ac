# What effect_test.go and e2e/diff_test.go try. A field has an effect if, in one of
# its kind's settings, leaving it out or giving it a sample gives other objects.
settings:
  AWX:
    - {}
    - ingress_type: ingress
      service_type: LoadBalancer
      projects_persistence: true
      postgres_data_volume_init: true
      metrics_utility_enabled: true
      metrics_utility_image: example.com/metrics
      image: example.com/awx
      redis_image: example.com/redis
      postgres_image: example.com/postgres
      init_container_image: example.com/init
      extra_volumes: [{name: sample, emptyDir: {}}]
      postgres_extra_volumes: [{name: sample, emptyDir: {}}]
      web_liveness_period: 1
      task_liveness_period: 1
      task_readiness_period: 1
    - {ingress_type: route, route_tls_secret: tls, service_type: NodePort, postgres_managed: false}
    - {ingress_type: httproute, gateway_parent_refs: [{name: gateway}]}
    - {old_postgres_configuration_secret: old}
    - {postgres_upgrade_from: 13}
    - {proxy_secret: proxy}
  AWXMeshIngress:
    - {deployment_name: one, external_hostname: hop.example.com, ingress_type: ingress}
    - {deployment_name: one, external_hostname: hop.example.com, ingress_type: ingressroutetcp}
    - {deployment_name: one, external_hostname: hop.example.com, ingress_type: route}
    - {deployment_name: one, external_hostname: hop.example.com, ingress_type: tlsroute, gateway_parent_refs: [{name: gateway}]}
  AWXBackup:
    - {deployment_name: one}
    - {deployment_name: one, schedule: "@daily", backup_pvc: mine, postgres_image: example.com/postgres}
    - {deployment_name: one, s3: {bucket: backups}}
  AWXRestore:
    - {deployment_name: one, backup_name: nightly, postgres_image: example.com/postgres}
    - {deployment_name: one, backup_pvc: mine, backup_dir: /backups/one}
  AWXContent:
    - {deployment_name: one}
    - {deployment_name: one, config_maps: [sample], variables: {a: one}, secret_variables: {b: {name: one, key: one}}}
  EdgeIngress:
    - {}
  ClusterFederation:
    - &federation
      central_endpoint: central.example.com:443
      token_secret: token
      cluster: a
      clusters: {a: {namespace: ns}, sample: {namespace: ns, method: helm}}
    - {<<: *federation, cluster: sample}

# By Go type. A field with an `enum` tag gets its values.
types:
  bool: [true, false]
  int: [7]
  int32: [7]
  int64: [7]
  string: [sample, 192.0.2.1, "@weekly"]
  decode.Version: [v7]
  "[]string": [[sample]]
  map[string]string: [{sample: a}]
  resource.Quantity: [3Gi]
  kube.Security: [{runAsUser: 7}]
  v1.PathType: [Prefix, Exact]
  v1.PersistentVolumeAccessMode: [ReadWriteOnce, ReadWriteMany]
  v1.PullPolicy: [Always, IfNotPresent]
  v1.ResourceRequirements: [{requests: {cpu: 7m}}]
  v1.ServiceType: [ClusterIP, NodePort, LoadBalancer]
  "[]v1.EnvVar": [[{name: SAMPLE, value: a}]]
  "[]v1.Toleration": [[{operator: Exists}]]
  "[]v1.TopologySpreadConstraint": [[{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]]
  "[]v1.Volume": [[{name: sample, emptyDir: {}}]]
  "[]v1.VolumeMount": [[{name: sample, mountPath: /sample}]]

# For fields that the sample of their type does not suit.
samples:
  upgrade_drain_timeout: 7200
  postgres_volume_size: 20Gi
  deployment_name: two
  additional_labels: [team]
  affinity: &affinity {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}
  web_affinity: *affinity
  task_affinity: *affinity
  container_groups: [{name: sample, max_forks: 7, pod: {spec: {nodeSelector: {sample: a}}}}]
  ca_trust_bundle: /etc/sample.crt
  ee_images: [{name: Sample, image: "example.com/ee:1"}]
  extra_settings: [{setting: MAX_PAGE_SIZE, value: 9}]
  extra_settings_files: {secrets: [{name: sample, key: sample.py}]}
  gateway_parent_refs: [{name: sample}]
  host_aliases: [{ip: 192.0.2.1, hostnames: [sample]}]
  ingress_controller: [contour, nginx]
  ingress_hosts: [{hostname: sample.example.com}]
  ingress_path: /sample
  nginx_listen_queue_size: 2000
  nginx_worker_connections: 2000
  nginx_worker_cpu_affinity: "01"
  nodeport_port: 30080
  patches: [{target: {}, patch: {metadata: {labels: {sample: a}}}}]
  pg_dump_suffix: --no-comments
  postgres_connection: {host: db.example.com}
  postgres_extra_settings: [{setting: work_mem, value: 8MB}]
  postgres_major_version: 16
  postgres_secret_keys: {database: dbname}
  postgres_storage_requirements: {requests: {storage: 3Gi}}
  postgres_upgrade_from: 13
  monitoring: {labels: {release: sample}}
  public_base_url: https://sample.example.com
  external_url: https://sample.example.com
  http_proxy: http://sample.example.com:3128
  https_proxy: http://sample.example.com:3128
  no_proxy: .sample.example.com
  redis_capabilities: [CHOWN]
  backup_dir: /backups/sample
  time_zone: Europe/Paris
  floating_ip: {address: 192.0.2.10, interface: eth0}
  publish_addresses: [192.0.2.10]
  extra_args: [--log.level=DEBUG]
  central_endpoint: sample.example.com:443
  clusters: {a: {namespace: ns, admission_instances: 1}}
  helm: {version: v7}
  central_ca: |
    -----BEGIN CERTIFICATE-----
    MIIBODCB66ADAgECAhQhq1LksqtWRT4gYkx955CZwxtzzjAFBgMrZXAwETEPMA0G
    A1UEAwwGc2FtcGxlMCAXDTI2MTIyNTIxMTk1MloYDzIxMjYxMjAxMjExOTUyWjAR
    MQ8wDQYDVQQDDAZzYW1wbGUwKjAFBgMrZXADIQAT+DpgtDfqytkeWXDCsUibY7Ba
    DB3UosYA8jFUrHbtgaNTMFEwHQYDVR0OBBYEFHmMfLsRrPRH7Y8Qwdnu7vjmXFW9
    MB8GA1UdIwQYMBaAFHmMfLsRrPRH7Y8Qwdnu7vjmXFW9MA8GA1UdEwEB/wQFMAMB
    Af8wBQYDK2VwA0EAbNHJ+BYiBSZkZ2NNQ287rH1MSAM+ES+kknjGLUR01ci7WqbF
    hdmYTi5Od43vhrK+1uIqPJqBgn200z1OMjKJDw==
    -----END CERTIFICATE-----
  s3: {bucket: sample, credentials_secret: s3}
  backup_pvc_namespace: ns
  spec_overrides: {replicas: 2}
  variables: {a: sample}
  secret_variables: {b: {name: sample, key: sample}}
  controller_settings: {SESSION_COOKIE_AGE: 777}
  controller_instances: [{hostname: sample}]
  controller_instance_groups: [{name: sample}]
  controller_organizations: [{name: sample}]
  controller_labels: &owned [{name: sample, organization: Default}]
  controller_user_accounts: [{username: sample}]
  controller_teams: *owned
  controller_credential_types: [{name: sample}]
  controller_credentials: [{name: sample, credential_type: Machine}]
  controller_credential_input_sources: [{target_credential: sample, input_field_name: password}]
  controller_execution_environments: [{name: sample, image: example.com/sample}]
  controller_notifications: [{name: sample, organization: Default, notification_type: slack}]
  controller_projects: *owned
  controller_inventories: *owned
  controller_inventory_sources: &inInventory [{name: sample, inventory: sample}]
  controller_hosts: *inInventory
  controller_bulk_hosts: [{inventory: sample, hosts: [{name: sample}]}]
  controller_groups: *inInventory
  controller_templates: *owned
  controller_workflows: *owned
  controller_schedules: [{name: sample, unified_job_template: sample}]
  controller_roles: [{user: sample, organization: Default, role: member}]
