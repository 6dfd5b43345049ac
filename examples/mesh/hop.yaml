# Execution nodes outside the cluster dial this hop node, so they need no open port.
# In AWX, add each as an instance, peer it with hop.example.com, and run its install bundle.
apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata:
  name: hop
spec:
  deployment_name: awx
  # The hop node checks each client's certificate, so TLS must pass through, not be terminated.
  ingress_type: IngressRouteTCP
  external_hostname: hop.example.com
