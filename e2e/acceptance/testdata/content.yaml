apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata: {name: platform}
spec:
  deployment_name: awx
  prune: true
  schedule: 0 0 29 2 * # The test starts the runs.
  controller_organizations: [{name: Ops}]
  controller_teams: [{name: crew, organization: Ops}]
  controller_credential_types:
    - name: token
      kind: cloud
      inputs: {fields: [{id: token, label: Token, secret: true}]}
      injectors: {env: {TOKEN: "{{ token }}"}}
  controller_credentials:
    - {name: site, organization: Ops, credential_type: token, inputs: {token: {secretKeyRef: {name: logins, key: token}}}}
  controller_projects: [{name: site, organization: Ops, scm_type: git, scm_url: "http://git:8000/.git"}]
  controller_inventories: [{name: site, organization: Ops}]
  controller_hosts: [{name: localhost, inventory: site, variables: {lines: 1}}]
  controller_templates:
    - {name: deploy, project: site, playbook: site.yml, inventory: site, credentials: [site], forks: 2}
    - {name: obsolete, project: site, playbook: site.yml, inventory: site}
  controller_workflows:
    - name: release
      organization: Ops
      simplified_workflow_nodes:
        - {identifier: ask, approval_node: {name: "Deploy?"}, success_nodes: [deploy]}
        - {identifier: deploy, unified_job_template: deploy}
  controller_schedules:
    - {name: some day, unified_job_template: deploy, rrule: "DTSTART:20990101T000000Z RRULE:FREQ=YEARLY;INTERVAL=1"}
  controller_roles: [{team: crew, workflow: release, role: execute}]
