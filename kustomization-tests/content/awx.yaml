apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec: {}
---
apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata:
  name: hop
spec:
  deployment_name: awx
  ingress_type: ingress
  external_hostname: hop.example.org
