apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata:
  name: platform
spec:
  deployment_name: awx
  controller_organizations:
    - name: Platform
  controller_projects:
    - name: samples
      organization: Platform
      scm_type: git
      scm_url: https://github.com/ansible/ansible-tower-samples
  controller_inventories:
    - name: lab
      organization: Platform
  controller_hosts:
    - name: localhost
      inventory: lab
      variables:
        ansible_connection: local
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
  controller_templates:
    - name: hello
      project: samples
      playbook: hello_world.yml
      inventory: lab
  controller_schedules:
    - name: hourly
      unified_job_template: hello
      rrule: "DTSTART:20250101T000000Z RRULE:FREQ=HOURLY;INTERVAL=1"
