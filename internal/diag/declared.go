package diag

// Codes for what an AWXContent declares.
var (
	ContentNotDeclared = note("content-not-declared",
		"An AWXContent refers to an object that the input does not declare. Unless it exists in AWX, the Job fails.",
		"Declare the object, or make sure that it exists.")
	ContentNearMiss = warning("content-near-miss",
		"A name in an AWXContent is unknown, and differs from a known one by a letter, or by its letter case. Or a time zone is unknown.",
		"Correct the name. If it is right, declare that object too, with `state: exists`.")
	ContentIncomplete = note("content-incomplete",
		"An entry lacks a field that AWX needs to create the object. Unless that exists in AWX, the Job fails.",
		"Add the field.")
	ContentPlainSecret = note("content-plain-secret",
		"A variable, a header or an address in an AWXContent seems to hold a secret, which would be readable in a ConfigMap.",
		"Put the value in a Secret, and write a `secretKeyRef`.")
	ContentSkipped = note("content-skipped",
		"A file has a key that is for another product, that starts jobs, or that awx-krm does not apply.",
		"Apply that key by other means, or remove it.")
	ContentUnknownSetting = note("content-unknown-setting",
		"Neither AWX 24.6.1 nor Ascender 25.5.1 lets its API change a setting of this name.",
		"Correct the name, or move the setting to the AWX's `extra_settings`.")
	ContentWordIsText = note("content-word-is-text",
		"A variable in an AWXContent's spec is `yes`, `no`, `on` or `off`. Kustomize makes text of these, and Jinja takes any text for true.",
		"Write `true` or `false`. To keep the word, write the variables as a block of text.")
)
