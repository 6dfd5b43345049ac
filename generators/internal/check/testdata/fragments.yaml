# Values of AWX fields, and what the API server says to a pod that has them. The tests
# of this package check the renderer against the table, and e2e/apiserver_test.go checks a real API server.
tolerations:
  accepted:
  - [{operator: Exists}, {key: a/b, value: c, effect: NoExecute, tolerationSeconds: -1}]
  refused:
  - [{value: a}]
  - [{key: a b}]
  - [{key: a, value: b c}]
  - [{key: a, operator: Exists, value: b}]
  - [{key: a, effect: Never}]
  - [{key: a, tolerationSeconds: 1}]
node_selector:
  accepted:
  - {node-role.kubernetes.io/infra: ""}
  refused:
  - {a/b/c: d}
  - {a: -b}
annotations:
  accepted:
  - {Example.com/A: any text}
  refused:
  - {a b: c}
host_aliases:
  accepted:
  - [{ip: "2001:db8::1", hostnames: [a.example.com]}]
  refused:
  - [{hostnames: [a]}]
  - [{ip: a.example.com}]
  - [{ip: "fe80::1%eth0"}]
  - [{ip: 192.0.2.1, hostnames: [A_b]}]
topology_spread_constraints:
  accepted:
  - [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, minDomains: 2}, {maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]
  refused:
  - [{topologyKey: a, whenUnsatisfiable: DoNotSchedule}]
  - [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]
  - [{maxSkew: 1, topologyKey: a}]
  - [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]
  - [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a]}]
  - [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}, {maxSkew: 2, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]
affinity:
  accepted:
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}, {}]}}
  - nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [a]}]}}]}
  - podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [b]}]}
  refused:
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a}]}]}}
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b c]}]}]}}
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists, values: [b]}]}]}}
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Lt, values: ["1", "2"]}]}]}}
  - nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: a, operator: In, values: [b]}]}]}}
  - nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 101, preference: {}}]}
  - podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {topologyKey: a}}]}
  - podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}
  - podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}}]}
  - podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaces: [a.b]}]}
  - podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [b]}]}
  - podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [b], mismatchLabelKeys: [b]}]}
  - podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchLabels: {a: b c}}}]}
  - podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: In, values: [b c]}]}}]}
web_extra_env:
  accepted:
  - [{name: 1.a-b}, {name: B, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['Example.com/a']"}}}]
  - [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}]
  refused:
  - [{value: a}]
  - [{name: A=b}]
  - [{name: A, valueFrom: {}}]
  - [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  - [{name: A, valueFrom: {secretKeyRef: {name: a, key: a}, configMapKeyRef: {name: a, key: a}}}]
  - [{name: A, valueFrom: {secretKeyRef: {name: a}}}]
  - [{name: A, valueFrom: {secretKeyRef: {key: a}}}]
  - [{name: A, valueFrom: {configMapKeyRef: {name: a, key: a/b}}}]
  - [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]
  - [{name: A, valueFrom: {fieldRef: {apiVersion: v2, fieldPath: metadata.name}}}]
  - [{name: A, valueFrom: {resourceFieldRef: {resource: cpu}}}]
  - [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]
web_resource_requirements:
  accepted:
  - {requests: {cpu: 0, ephemeral-storage: 1Gi}, limits: {example.com/gpu: 1, hugepages-2Mi: 4Mi, memory: 1e9}}
  refused:
  - {requests: {cpu: 2}, limits: {cpu: 1}}
  - {requests: {cpu: -1}}
  - {requests: {memory: 2GB}}
  - {requests: {CPU: 1}}
  - {requests: {storage: 1Gi}}
  - {requests: {example.com/gpu: 1}}
  - {limits: {example.com/gpu: 500m}}
  - {limits: {hugepages-2Mi: 4Mi}}
  - {claims: [{name: a}]}
extra_volumes:
  accepted:
  - [{name: a}, {name: b, emptyDir: {medium: Memory, sizeLimit: 1Gi}}, {name: c, nfs: {server: a, path: /}}, {name: d, csi: {driver: A.example.com}}]
  - [{name: a, secret: {secretName: a, defaultMode: 0400, items: [{key: a, path: b/c..d}]}}, {name: b, hostPath: {path: /a, type: ""}}]
  - [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}, {downwardAPI: {items: [{path: b, fieldRef: {fieldPath: metadata.labels}}]}}]}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]
  refused:
  - [{emptyDir: {}}]
  - [{name: a.b, emptyDir: {}}]
  - [{name: a}, {name: a}]
  - [{name: a, emptyDir: {}, secret: {secretName: a}}]
  - [{name: a, secret: {}}]
  - [{name: a, secret: {secretName: a, defaultMode: 644}}]
  - [{name: a, configMap: {}}]
  - [{name: a, configMap: {name: a, items: [{key: a}]}}]
  - [{name: a, configMap: {name: a, items: [{path: a}]}}]
  - [{name: a, configMap: {name: a, items: [{key: a, path: /a}]}}]
  - [{name: a, configMap: {name: a, items: [{key: a, path: ..a}]}}]
  - [{name: a, persistentVolumeClaim: {}}]
  - [{name: a, hostPath: {path: /a/../b}}]
  - [{name: a, nfs: {path: /a}}]
  - [{name: a, nfs: {server: a, path: a}}]
  - [{name: a, csi: {driver: a_b}}]
  - [{name: a, azureFile: {secretName: a}}]
  - [{name: a, downwardAPI: {items: [{path: a}]}}]
  - [{name: a, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: status.podIP}}]}}]
  - [{name: a, downwardAPI: {items: [{path: a, resourceFieldRef: {resource: limits.cpu}}]}}]
  - [{name: a, projected: {sources: [{secret: {name: a}, configMap: {name: a}}]}}]
  - [{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 60}}]}}]
  - [{name: a, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: a, items: [{key: a, path: a}]}}]}}]
  - [{name: a, ephemeral: {}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0}}}}}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {size: 1Gi}}}}}}]
  - [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]
web_extra_volume_mounts:
  accepted:
  - [{name: rsyslog-socket, mountPath: /a, subPath: b/c, readOnly: true, recursiveReadOnly: IfPossible}]
  refused:
  - [{name: rsyslog-socket}]
  - [{name: missing, mountPath: /a}]
  - [{name: rsyslog-socket, mountPath: /a}, {name: rsyslog-socket, mountPath: /a}]
  - [{name: rsyslog-socket, mountPath: /a, subPath: /b}]
  - [{name: rsyslog-socket, mountPath: /a, subPath: ../b}]
  - [{name: rsyslog-socket, mountPath: /a, subPath: b, subPathExpr: c}]
  - [{name: rsyslog-socket, mountPath: /a, mountPropagation: Bidirectional}]
  - [{name: rsyslog-socket, mountPath: /a, recursiveReadOnly: Enabled}]
security_context_settings:
  accepted:
  - {runAsUser: 2147483647, sysctls: [{name: net/ipv4/tcp_rmem, value: ""}], seccompProfile: {type: Localhost, localhostProfile: a/b}}
  - {allowPrivilegeEscalation: false, capabilities: {add: [NET_ADMIN]}}
  refused:
  - {runAsUser: -1}
  - {fsGroup: 2147483648}
  - {supplementalGroups: [-1]}
  - {sysctls: [{name: Net.core, value: "1"}]}
  - {sysctls: [{name: a, value: "1"}, {name: a, value: "2"}]}
  - {seccompProfile: {}}
  - {seccompProfile: {type: Localhost}}
  - {seccompProfile: {type: Localhost, localhostProfile: /a}}
  - {appArmorProfile: {type: RuntimeDefault, localhostProfile: a}}
  - {allowPrivilegeEscalation: false, privileged: true}
  - {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}
