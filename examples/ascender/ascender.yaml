# A new instance. Ascender cannot open a database of AWX's as it is: see docs/concepts/images.md.
apiVersion: ascender.ansible.com/v1beta1
kind: Ascender
metadata:
  name: ascender
spec:
  # The execution environment follows this release.
  image: ghcr.io/ctrliq/ascender
  image_version: 25.5.1
  # An upgrade waits up to two hours for running jobs.
  upgrade_drain_timeout: 7200

  ingress_type: ingress
  hostname: ascender.example.com
  ingress_tls_secret: ascender-tls
  external_url: https://ascender.example.com
