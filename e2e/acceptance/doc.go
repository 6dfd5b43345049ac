// Package acceptance uses a real AWX as its users do. Its test needs the real images, and the build tag acceptance.
package acceptance
