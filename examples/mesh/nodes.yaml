apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata:
  name: mesh
spec:
  deployment_name: awx
  controller_instances:
    - hostname: exec1.example.com
      peers: [hop]
  controller_instance_groups:
    - name: factory
      instances: [exec1.example.com]
