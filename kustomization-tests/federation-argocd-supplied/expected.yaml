apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: stackrox-secured-cluster-services
  namespace: argocd
spec:
  destination:
    namespace: stackrox
    server: https://kubernetes.default.svc
  project: default
  source:
    chart: stackrox-secured-cluster-services
    helm:
      releaseName: stackrox-secured-cluster-services
      valuesObject:
        admissionControl:
          replicas: 3
        ca:
          cert: |
            -----BEGIN CERTIFICATE-----
            MIIBezCCASGgAwIBAgIUPMojwnUE8JSkefR0AREVKAMK2+IwCgYIKoZIzj0EAwIw
            EjEQMA4GA1UEAwwHZXhhbXBsZTAgFw0yNjEyMjUyMTE0NTRaGA8yMTI2MTIwMTIx
            MTQ1NFowEjEQMA4GA1UEAwwHZXhhbXBsZTBZMBMGByqGSM49AgEGCCqGSM49AwEH
            A0IABHtuR698RGnz6bjAhREimpH6x8XiBUoIy2jGQ/SDGeDzND0pi3f8zpREuhEK
            ubsC+UPhfpWn5RD7mHDlAO0o0LKjUzBRMB0GA1UdDgQWBBRdklCufmTai65uNH7a
            keoztrzG4DAfBgNVHSMEGDAWgBRdklCufmTai65uNH7akeoztrzG4DAPBgNVHRMB
            Af8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDkFloiqKPNQtVhUwOl4yglmpnE
            S+8r0brjnHzRNuIrEwIgPLlFRVDlG1vobYfLETEaf/d/88lpxNjQA0w9LHjwrlc=
            -----END CERTIFICATE-----
        centralEndpoint: wss://central.example.test:443
        clusterName: lab
        createSecrets: false
        crs:
          enabled: true
        scanner:
          disable: true
        scannerV4:
          disable: true
    repoURL: https://raw.githubusercontent.com/stackrox/helm-charts/main/opensource/
    targetRevision: 400.11.1
  syncPolicy:
    automated:
      prune: false
