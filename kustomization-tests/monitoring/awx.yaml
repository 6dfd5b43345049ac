apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  ingress_path: /awx
  monitoring:
    labels:
      release: kube-prometheus-stack
