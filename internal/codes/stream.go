package codes

// Codes for the whole stream: generated objects and the user's own together.
var (
	NothingToRender = warning("nothing-to-render",
		"The input has no resource of a kind that awx-krm renders, or an earlier Renderer has rendered them all.",
		"Include the resource, or remove the second Renderer.")
)
