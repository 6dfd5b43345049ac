controller_templates_all:
  - name: deploy
    project: site
    playbook: site.yml
    inventory: servers
    credentials: [ssh, api]
    labels: [release, "{{ stage }}"]
    ask_limit_on_launch: yes
    notification_templates_error: [chat]
    survey_enabled: yes
    survey:
      name: ""
      description: ""
      spec:
        - {question_name: Version, variable: version, type: text, required: yes}
        - {question_name: Password, variable: signing, type: password, required: no, default: "{{ signing_password }}"}

controller_workflows:
  - name: release
    organization: Platform
    simplified_workflow_nodes:
      - {identifier: sync, unified_job_template: site, success_nodes: [ask]}
      - identifier: ask
        approval_node: {name: "Deploy to {{ stage }}?", timeout: 3600}
        success_nodes: [deploy]
      - {identifier: deploy, unified_job_template: deploy, limit: web}

controller_schedules:
  - name: nightly
    unified_job_template: deploy
    rrule: DTSTART;TZID=Europe/Berlin:20250101T030000 RRULE:FREQ=DAILY;INTERVAL=1
    extra_data: {version: latest}
  - name: Cleanup Job Schedule
    unified_job_template: Cleanup Job Details
    rrule: DTSTART:20250105T020000Z RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=SU
    extra_data: {days: 30}
