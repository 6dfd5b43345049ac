package job

import (
	"crypto/sha256"
	"encoding/hex"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
)

func partsOf(a *spec.AWX, items []content.Item) []*corev1.ConfigMap {
	var parts []*corev1.ConfigMap
	for _, part := range content.Split(items) {
		name := instance.ContentItemsName(a.Name) + part.Suffix
		parts = append(parts, &corev1.ConfigMap{ObjectMeta: meta(a, name), Data: map[string]string{content.PartKey: part.Text}})
	}
	return parts
}

// configOf leaves the Digest empty. Its lists are never nil, which JSON would spell null.
func configOf(a *spec.AWX, resources []Resource, parts []*corev1.ConfigMap, secrets []content.SecretPart) instance.ContentConfig {
	config := instance.ContentConfig{
		Resources:       map[string]instance.ContentResource{},
		RequiredSecrets: []string{},
		Instance:        awx.Describe(a),
		URL:             awx.InternalURL(a),
		AdminUser:       a.AdminUser,
		ContainerGroups: []string{},
		HopNodes:        []string{},
		Held:            a.RestoreHolds,
		SkipChecks:      append([]string{}, a.SkipChecks...),
	}
	sum := sha256.New()
	for _, part := range parts {
		config.Parts = append(config.Parts, part.Name)
		sum.Write([]byte(part.Data[content.PartKey]))
	}
	config.ItemsDigest = hex.EncodeToString(sum.Sum(nil))
	for _, r := range resources {
		config.Resources[r.Name] = r.ContentResource
	}
	for _, secret := range secrets {
		if !secret.Optional {
			config.RequiredSecrets = append(config.RequiredSecrets, fileOf(secret))
		}
	}
	for _, group := range a.ContainerGroups {
		config.ContainerGroups = append(config.ContainerGroups, group.Name)
	}
	for _, hop := range a.HopNodes {
		config.HopNodes = append(config.HopNodes, hop.Name)
	}
	return config
}
