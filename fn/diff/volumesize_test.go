package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func sized(size string) string { return awxWith("postgres_volume_size: " + size) }

func TestAVolumeGrowsAndDoesNotShrink(t *testing.T) {
	grown := Compare(side(t, sized("20Gi")), side(t, sized("50Gi")))
	assert.Equal(t, []string{"run Job awx-postgres-volume <- spec.postgres_volume_size"}, summary(grown, Run, Restart, Attention, Refused, DataRisk))
	assert.Contains(t, grown.Text(false), "to 50Gi")

	checkMeanings(t, Refused, map[string]meaning{
		"smaller":            {sized("50Gi"), sized("20Gi"), "cannot shrink from 50Gi to 20Gi"},
		"a variable":         {sized("50Gi"), sized("'${SIZE}'"), ""},
		"the claim template": {awxWith(""), awxWith("postgres_storage_requirements: {requests: {storage: 20Gi}}"), "set postgres_volume_size: 20Gi"},
	})
	checkMeanings(t, Attention, map[string]meaning{"removed": {sized("50Gi"), awxWith(""), "its PVC keeps its size"}})
}

func TestADumpShowsWhatSizeTheVolumeHas(t *testing.T) {
	live := func(capacity string) *Side {
		return dump(t, awxWith(""), "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: postgres-15-awx-postgres-15-0, namespace: ns}, "+
			"spec: {resources: {requests: {storage: 50Gi}}}, status: {capacity: {storage: "+capacity+"}}}\n")
	}

	assert.Len(t, summary(Compare(live("50Gi"), side(t, sized("20Gi"))), Refused), 1)
	assert.Empty(t, summary(Compare(live("8Gi"), side(t, sized("20Gi"))), Refused))
}
