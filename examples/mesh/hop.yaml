# Execution nodes outside the cluster dial this hop node, so they need no open port.
# nodes.yaml declares one, and awx-krm status prints the command that installs it.
apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata:
  name: hop
spec:
  deployment_name: awx
  # The hop node checks each client's certificate, so TLS must pass through, not be terminated.
  ingress_type: IngressRouteTCP
  external_hostname: hop.example.com
