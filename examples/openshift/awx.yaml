apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  # No pod fixes a user or group id, so the restricted-v2 SCC admits them all.
  platform: openshift
  pod_security: restricted

  # The router serves its default certificate. Name your own in route_tls_secret.
  ingress_type: route
  route_host: awx.apps.example.com
  external_url: https://awx.apps.example.com
  csrf_cookie_secure: true
  session_cookie_secure: true
