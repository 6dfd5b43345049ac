apiVersion: v1
kind: Namespace
metadata:
  name: awx
  labels:
    pod-security.kubernetes.io/enforce: restricted
