# The Argo CD plugin, for a sidecar that runs our own image. `awx-krm install-plugin`
# writes the same for Argo CD's image. It has no discovery rule, so it runs only for an
# Application that names it. awx-krm takes the destination namespace from ARGOCD_APP_NAMESPACE.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: awx-krm
spec:
  generate:
    command: [awx-krm, build, .]
