# Adds awx-krm to the repo server of OpenShift GitOps, or of the Argo CD Operator. Merge this into your ArgoCD resource.
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
metadata:
  name: openshift-gitops
  namespace: openshift-gitops
spec:
  repo:
    initContainers:
      - name: install-awx-krm
        image: registry.example.com/awx-krm:local
        # Add --enable-helm or --enable-exec here.
        args: [install-plugin, /awx-krm]
        resources:
          requests: {cpu: 10m, memory: 64Mi}
        securityContext:
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
          - {name: awx-krm, mountPath: /awx-krm}
    sidecarContainers:
      - name: awx-krm
        # With no image, the operator takes the repo server's.
        command: [/var/run/argocd/argocd-cmp-server, --config-dir-path=/awx-krm]
        resources:
          requests: {cpu: 10m, memory: 64Mi}
        securityContext:
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
          - {name: var-files, mountPath: /var/run/argocd}
          - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
          - {name: awx-krm, mountPath: /awx-krm, readOnly: true}
          # Not the repo server's own /tmp, which holds every repository.
          - {name: awx-krm-tmp, mountPath: /tmp}
    volumes:
      - {name: awx-krm, emptyDir: {}}
      - {name: awx-krm-tmp, emptyDir: {}}
