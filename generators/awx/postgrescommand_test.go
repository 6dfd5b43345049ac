package awx_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func serverOf(t *testing.T, image, fields string) corev1.Container {
	t.Helper()
	out := rendertest.Render(t, rendertest.AWX("postgres_image: "+image+"\npostgres_image_version: '15'\n"+fields))
	return out.Container("StatefulSet", "demo-postgres-15", "postgres")
}

func TestDockersPostgresImageGetsTheArgumentsAlone(t *testing.T) {
	server := renderFile(t, "docker-postgres-with-args.yaml").Container("StatefulSet", "demo-postgres-15", "postgres")

	assert.Empty(t, server.Command)
	assert.Equal(t, []string{"-c", "max_connections=600"}, server.Args)
}

func TestEachPostgresImageGetsItsArgumentsAndSettings(t *testing.T) {
	const fields = "postgres_extra_args: [-B, '64']\npostgres_extra_settings: [{setting: work_mem, value: 8MB}]"
	for _, image := range []string{"postgres", "mirror.example.com/library/postgres", "docker.io/pgvector/pgvector"} {
		server := serverOf(t, image, fields)
		assert.Equal(t, []string{"-c", "work_mem=8MB", "-B", "64"}, slices.Concat(server.Command, server.Args), image)
	}
	for _, image := range []string{"registry.redhat.io/rhel9/postgresql-15", "mirror.example.com/sclorg/postgres"} {
		server := serverOf(t, image, fields)
		assert.Equal(t, []string{"run-postgresql", "-B", "64"}, slices.Concat(server.Command, server.Args), image)
	}
}

func TestAnUnknownPostgresImageStartsWithTheEntryPointThatItHas(t *testing.T) {
	server := serverOf(t, "registry.example.com/team/database", "postgres_extra_args: [-c, a=b c]")
	for _, entryPoint := range []string{"run-postgresql", "docker-entrypoint.sh"} {
		bin := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(bin, entryPoint), []byte("#!/bin/sh\nprintf '%s|' \"$@\""), 0o700))
		command := exec.CommandContext(t.Context(), server.Command[0], slices.Concat(server.Command[1:], server.Args)...)
		command.Env = []string{"PATH=" + bin}

		printed, err := command.Output()

		require.NoError(t, err, entryPoint)
		assert.Equal(t, "-c|a=b c|", string(printed), entryPoint)
	}
}
