package kube

import (
	"sync"

	"golang.org/x/crypto/argon2"
)

var stretchedSums sync.Map

// stretched makes a sum of Secrets' values as costly to guess from as a stored password, at OWASP's minimum for
// Argon2id. Whoever may list pods sees their checksums, and can know all else that those cover.
func stretched(sum []byte, awx string) []byte {
	const passes, kibibytes, threads, length = 2, 19 * 1024, 1, 32
	once, _ := stretchedSums.LoadOrStore(string(sum)+awx, sync.OnceValue(func() []byte {
		return argon2.IDKey(sum, []byte("awx-krm.dev/"+awx), passes, kibibytes, threads, length)
	}))
	return once.(func() []byte)()
}
