apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  # `awx-krm images examples/air-gapped` lists what the mirror must hold.
  image_registry: registry.example.com/mirror
  # kubectl -n awx create secret docker-registry mirror-login --docker-server=registry.example.com ...
  image_pull_secrets: [mirror-login]
  # The same credentials for AWX's job pods, under the keys url, username and password.
  ee_pull_credentials_secret: mirror-ee-login

  # Your own CA certificates, for Git and other servers, under the key bundle-ca.crt.
  bundle_cacert_secret: internal-authorities

  # The demo project is on GitHub.
  create_preload_data: false
  extra_settings:
    # Project updates would wait for galaxy.ansible.com. Put what playbooks need in the execution environments.
    - {setting: AWX_COLLECTIONS_ENABLED, value: false}
    - {setting: AWX_ROLES_ENABLED, value: false}
