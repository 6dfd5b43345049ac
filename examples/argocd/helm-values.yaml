# Adds awx-krm to the repo server of the argo-cd Helm chart.
repoServer:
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
  extraContainers:
    - name: awx-krm
      # The chart fills in the repo server's own image.
      image: >-
        {{ default .Values.global.image.repository .Values.repoServer.image.repository }}:{{ default (include "argo-cd.defaultTag" .) .Values.repoServer.image.tag }}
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
