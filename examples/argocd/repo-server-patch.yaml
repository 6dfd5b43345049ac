# Adds awx-krm to Argo CD's repo server. List this under `patches:` in the kustomization that installs Argo CD.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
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
      containers:
        # Named first, so that it stays the default container.
        - name: argocd-repo-server
        - name: awx-krm
          # Use the image that your repo server runs.
          image: quay.io/argoproj/argocd:v3.2.11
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
