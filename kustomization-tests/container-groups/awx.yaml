apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  pod_security: restricted
  container_groups:
    - name: default
      max_concurrent_jobs: 10
      pod:
        spec:
          serviceAccountName: runner
          containers:
            - name: worker
              envFrom: [{configMapRef: {name: ansible}}]
              resources:
                limits: {memory: 2Gi}
    - name: network
      namespace: network-jobs
      max_forks: 100
      pod:
        metadata:
          labels: {team: network}
        spec:
          serviceAccountName: playbooks
          imagePullSecrets: [{name: registry-login}]
          nodeSelector: {example.com/zone: dmz}
          tolerations: [{key: dmz, operator: Exists}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: runner
