# Edit this file and render again. The objects go to generated/.
# If the AWX Operator runs your AWX now, first read docs/guides/take-over-from-the-operator.md#why-this-comes-first.
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
  namespace: awx
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  ingress_type: ingress
  ingress_hosts:
    - hostname: awx.example.com
      tls_secret: awx-tls
  external_url: https://awx.example.com
