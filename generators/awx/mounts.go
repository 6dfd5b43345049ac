package awx

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// SecretsDir is where the settings and the scripts read Secrets from.
const SecretsDir = "/etc/awx-krm/"

// settingsMounts are what AWX needs to load its settings and reach its database.
func settingsMounts(a *spec.AWX) []kube.Mount {
	secretKey := kube.SecretVolume(instance.SecretKeyVolume(a.Name), a.Secrets.SecretKey.Name, kube.Item(instance.SecretKeyKey, "SECRET_KEY"))
	mounts := slices.Concat([]kube.Mount{
		configFile(a, "settings", "settings", "settings.py", "/etc/tower/settings.py"),
		confDFile(a, "credentials.py"),
		secretKey.FileAt("SECRET_KEY", "/etc/tower/SECRET_KEY"),
		secretMount("broadcast-websocket", a.Secrets.BroadcastWebsocket.Name, "secret"),
		lastLoginMount(),
	}, DatabaseMounts(a))

	for i, file := range a.ExtraSettingsFiles.ConfigMaps {
		volume := kube.ConfigMapVolume(fmt.Sprintf("awx-krm-settings-%d", i), file.Name, kube.Keys(file.Key)...)
		mounts = append(mounts, volume.FileAt(file.Key, "/etc/tower/conf.d/"+file.Key))
	}
	for i, file := range a.ExtraSettingsFiles.Secrets {
		volume := kube.SecretVolume(fmt.Sprintf("awx-krm-secret-settings-%d", i), file.Name, kube.Keys(file.Key)...)
		mounts = append(mounts, volume.FileAt(file.Key, "/etc/tower/conf.d/"+file.Key))
	}
	return mounts
}

// lastLoginMount is where the settings keep the database login that last worked. That is a password, so it stays in memory.
func lastLoginMount() kube.Mount {
	volume := kube.EmptyDir("awx-krm-last-login")
	volume.EmptyDir.Medium = corev1.StorageMediumMemory
	return volume.At(SecretsDir + "last-login")
}

// DatabaseMounts mounts the database Secret and any client certificate. It lists no keys, because some are optional.
func DatabaseMounts(a *spec.AWX) []kube.Mount {
	mounts := []kube.Mount{kube.SecretVolume(instance.DatabaseVolume, a.Secrets.Database.Name).At(SecretsDir + "database")}
	if a.PostgresClientCertSecret != "" {
		certificate := secretMount("database-client", a.PostgresClientCertSecret)
		// libpq refuses a key that others can read.
		certificate.Volume.Secret.DefaultMode = new(int32(0o640))
		mounts = append(mounts, certificate)
	}
	return mounts
}

func executionEnvironmentMounts(a *spec.AWX) []kube.Mount {
	return []kube.Mount{confDFile(a, "execution_environments.py")}
}

func ldapMounts(a *spec.AWX) []kube.Mount {
	return append([]kube.Mount{confDFile(a, "ldap.py")}, ldapSecretMounts(a)...)
}

func ldapSecretMounts(a *spec.AWX) []kube.Mount {
	ca := kube.SecretVolume(a.Named("ldap-cacert"), a.LDAPCACertSecret, kube.Keys("ldap-ca.crt")...)
	return slices.Concat(
		kube.If(a.LDAPCACertSecret != "", ca.FileAt("ldap-ca.crt", "/etc/openldap/certs/ldap-ca.crt")),
		kube.If(a.LDAPPasswordSecret != "", secretMount("ldap", a.LDAPPasswordSecret, "ldap-password")),
	)
}

func trustMounts(a *spec.AWX) []kube.Mount {
	return kube.If(a.BundleCACertSecret != "", kube.EmptyDir("ca-trust-extracted").At("/etc/pki/ca-trust/extracted"))
}

func socketMounts(a *spec.AWX) []kube.Mount {
	return []kube.Mount{redisSocket(a), kube.EmptyDir("rsyslog-socket").At("/var/run/awx-rsyslog")}
}

func redisSocket(a *spec.AWX) kube.Mount {
	return kube.EmptyDir(a.Named("redis-socket")).At("/var/run/redis")
}

// tempMount lets AWX's settings load when the root file system is read-only.
func tempMount() kube.Mount {
	return kube.EmptyDir("awx-krm-tmp").At("/tmp")
}

func secretMount(folder, secret string, keys ...string) kube.Mount {
	return kube.SecretVolume("awx-krm-"+folder, secret, kube.Keys(keys...)...).At(SecretsDir + folder)
}

// configFile mounts one key of the instance's ConfigMap. Each has a volume of its
// own, so that a pod rolls only for the files that it uses.
func configFile(a *spec.AWX, volume, key, file, path string) kube.Mount {
	return kube.ConfigMapVolume(a.Named(volume), configMapName(a), kube.Item(key, file)).FileAt(file, path)
}

// confDFile mounts a file into conf.d. The volume keeps the operator's name and files, because users' extra mounts refer to them.
func confDFile(a *spec.AWX, file string) kube.Mount {
	files := kube.Keys("credentials.py", "ldap.py", "execution_environments.py")
	return kube.ConfigMapVolume(a.Named("application-credentials"), configMapName(a), files...).FileAt(file, "/etc/tower/conf.d/"+file)
}
