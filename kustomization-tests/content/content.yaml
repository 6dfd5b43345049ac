apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata:
  name: platform
spec:
  deployment_name: awx
  prune: true
  schedule: "*/30 * * * *"
  controller_settings:
    SESSION_COOKIE_AGE: 3600
    AUTH_LDAP_BIND_PASSWORD: {secretKeyRef: {name: logins, key: ldap}}
  controller_instances:
    - {hostname: exec1.example.org, node_type: execution, peers: [hop.example.org]}
  controller_instance_groups:
    - {name: dmz, instances: [exec1.example.org]}
  controller_organizations:
    - {name: Platform, galaxy_credentials: [Ansible Galaxy], default_environment: tools}
  controller_labels:
    - {name: release, organization: Platform}
  controller_user_accounts:
    - username: ann
      organization: Platform
      password: {secretKeyRef: {name: logins, key: ann}}
  controller_teams:
    - {name: Ops, new_name: Operators, organization: Platform}
    - {name: Interns, organization: Platform, state: absent}
  controller_credential_types:
    - name: API token
      inputs:
        fields:
          - {id: token, label: Token, secret: true}
      injectors:
        env: {API_TOKEN: "{{ token }}"}
  controller_credentials:
    - name: api
      organization: Platform
      credential_type: API token
      inputs:
        token: {secretKeyRef: {name: logins, key: api}}
    - {name: ssh, organization: Platform, credential_type: Machine, inputs: {username: deploy}}
    - name: vault
      organization: Platform
      credential_type: HashiCorp Vault Secret Lookup
      inputs:
        url: https://vault.example.org
        api_version: v2
        token: {secretKeyRef: {name: logins, key: vault, optional: true}}
  controller_credential_input_sources:
    - target_credential: ssh
      input_field_name: password
      source_credential: vault
      metadata: {secret_path: /ssh, secret_key: password}
  controller_execution_environments:
    - {name: tools, image: registry.example.org/tools:1, pull: missing}
  controller_notifications:
    - name: chat
      organization: Platform
      notification_type: slack
      notification_configuration:
        channels: ["#ops"]
        token: {secretKeyRef: {name: logins, key: slack}}
  controller_projects:
    - {name: site, organization: Platform, scm_type: git, scm_url: "https://git.example.org/site.git"}
  controller_inventories:
    - {name: servers, organization: Platform, variables: {region: eu}, instance_groups: [dmz]}
    - {name: web servers, organization: Platform, kind: smart, host_filter: name__startswith=web}
    - name: running
      organization: Platform
      kind: constructed
      input_inventories: [servers]
      source_vars: {plugin: constructed}
  controller_inventory_sources:
    - {name: from Git, inventory: servers, source: scm, source_project: site, source_path: hosts.yml}
  controller_hosts:
    - {name: web1, inventory: servers, variables: {http_port: 8080}}
  controller_bulk_hosts:
    - inventory: servers
      hosts: [{name: web2}]
  controller_groups:
    - {name: web, inventory: servers, hosts: [web1, web2]}
    - {name: europe, inventory: servers, children: [web], preserve_existing_children: true}
  controller_roles:
    - {user: ann, target_team: Operators, role: member}
    - {team: Operators, job_template: deploy, workflow: release, role: execute}
---
apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata:
  name: releases
spec:
  deployment_name: awx
  config_maps: [releases]
  variables: {stage: production}
  secret_variables:
    signing_password: {name: logins, key: signing}
