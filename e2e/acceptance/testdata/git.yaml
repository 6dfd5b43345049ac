# A Git repository with one playbook, over plain HTTP.
apiVersion: v1
kind: ConfigMap
metadata: {name: playbook}
data:
  site.yml: |
    - hosts: all
      connection: local
      gather_facts: false
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
      tasks:
        - command: sleep {{ seconds | default(0) }}
        - debug: {msg: "token {{ lookup('env', 'TOKEN') | upper }}, answer {{ answer | default('none') | upper }}"}
        - debug: {msg: "{{ item }}"}
          loop: "{{ range(lines | default(0)) | list }}"
        - set_fact: {cacheable: true, visitor: "job {{ awx_job_id }}"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: git}
spec:
  selector: {matchLabels: {app: git}}
  template:
    metadata: {labels: {app: git}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: git
          image: CONTROL_PLANE_IMAGE # has Git and Python
          command: [bash, -ec]
          args:
            - |
              export HOME=$(mktemp -d) && cd
              git init --quiet --initial-branch=main
              cp /playbook/site.yml .
              git add site.yml
              git -c user.name=test -c user.email=test@example.test commit --quiet --message=Playbook
              git update-server-info
              exec python3 -m http.server 8000
          resources: {requests: {cpu: 10m}} # with none, it starves on a busy node
          readinessProbe: {tcpSocket: {port: 8000}}
          volumeMounts: [{name: playbook, mountPath: /playbook}]
      volumes: [{name: playbook, configMap: {name: playbook}}]
---
apiVersion: v1
kind: Service
metadata: {name: git}
spec: {selector: {app: git}, ports: [{port: 8000}]}
