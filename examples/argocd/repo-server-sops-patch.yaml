# Gives the awx-krm sidecar KSOPS and an age key. List this after repo-server-patch.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      initContainers:
        - name: install-awx-krm
          args: [install-plugin, /awx-krm, --enable-exec]
        - name: install-ksops
          image: viaductoss/ksops:v4.5.1
          command: [/usr/local/bin/ksops, install, /awx-krm]
          resources:
            requests: {cpu: 10m, memory: 64Mi}
          securityContext:
            # The image names its user, and runAsNonRoot needs a number. On OpenShift, leave this line out.
            runAsUser: 65532
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: awx-krm, mountPath: /awx-krm}
      containers:
        - name: argocd-repo-server
        - name: awx-krm
          env:
            - {name: SOPS_AGE_KEY_FILE, value: /sops-age/keys.txt}
          volumeMounts:
            - {name: awx-krm, mountPath: /usr/local/bin/ksops, subPath: ksops, readOnly: true}
            - {name: sops-age, mountPath: /sops-age, readOnly: true}
      volumes:
        - {name: sops-age, secret: {secretName: sops-age}}
