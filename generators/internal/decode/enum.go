package decode

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// kubernetesEnums has the values of the enumerations that a spec can hold.
var kubernetesEnums = map[reflect.Type]string{
	reflect.TypeFor[corev1.AppArmorProfileType]():           "RuntimeDefault,Localhost,Unconfined",
	reflect.TypeFor[corev1.ContainerRestartPolicy]():        "Always,OnFailure,Never",
	reflect.TypeFor[corev1.DNSPolicy]():                     "ClusterFirst,ClusterFirstWithHostNet,Default,None",
	reflect.TypeFor[corev1.HostPathType]():                  "DirectoryOrCreate,Directory,FileOrCreate,File,Socket,CharDevice,BlockDevice",
	reflect.TypeFor[corev1.MountPropagationMode]():          "None,HostToContainer,Bidirectional",
	reflect.TypeFor[corev1.NodeInclusionPolicy]():           "Honor,Ignore",
	reflect.TypeFor[corev1.NodeSelectorOperator]():          "In,NotIn,Exists,DoesNotExist,Gt,Lt",
	reflect.TypeFor[corev1.PersistentVolumeAccessMode]():    "ReadWriteOnce,ReadWriteMany,ReadOnlyMany,ReadWriteOncePod",
	reflect.TypeFor[corev1.PersistentVolumeMode]():          "Filesystem,Block",
	reflect.TypeFor[corev1.PodFSGroupChangePolicy]():        "OnRootMismatch,Always",
	reflect.TypeFor[corev1.PodSELinuxChangePolicy]():        "MountOption,Recursive",
	reflect.TypeFor[corev1.ProcMountType]():                 "Default,Unmasked",
	reflect.TypeFor[corev1.Protocol]():                      "TCP,UDP,SCTP",
	reflect.TypeFor[corev1.PullPolicy]():                    "Always,IfNotPresent,Never",
	reflect.TypeFor[corev1.RecursiveReadOnlyMode]():         "Disabled,IfPossible,Enabled",
	reflect.TypeFor[corev1.RestartPolicy]():                 "Always,OnFailure,Never",
	reflect.TypeFor[corev1.SeccompProfileType]():            "RuntimeDefault,Localhost,Unconfined",
	reflect.TypeFor[corev1.ServiceType]():                   "ClusterIP,NodePort,LoadBalancer",
	reflect.TypeFor[corev1.SupplementalGroupsPolicy]():      "Merge,Strict",
	reflect.TypeFor[corev1.TaintEffect]():                   "NoSchedule,PreferNoSchedule,NoExecute",
	reflect.TypeFor[corev1.TolerationOperator]():            "Exists,Equal",
	reflect.TypeFor[corev1.UnsatisfiableConstraintAction](): "DoNotSchedule,ScheduleAnyway",
	reflect.TypeFor[metav1.LabelSelectorOperator]():         "In,NotIn,Exists,DoesNotExist",
	reflect.TypeFor[networkingv1.PathType]():                "Prefix,Exact,ImplementationSpecific",
}

// Enum lists the values that a text field allows, or returns nil if it is free text.
func Enum(t reflect.Type, tag reflect.StructTag) []string {
	values, ok := tag.Lookup("enum")
	if !ok {
		values, ok = kubernetesEnums[t]
	}
	if !ok {
		return nil
	}
	return strings.Split(values, ",")
}

// AllowsVariable says whether the value of an enumeration is only copied to the output, where Flux can fill it in.
func AllowsVariable(t reflect.Type, tag reflect.StructTag) bool {
	if _, tagged := tag.Lookup("enum"); tagged {
		return tag.Get("flux") == "true"
	}
	return t != reflect.TypeFor[corev1.ServiceType]() && t != reflect.TypeFor[networkingv1.PathType]()
}
