package diag

// Codes for the files that a command reads or writes.
var (
	EmptyFile = note("empty-file",
		"A file has no objects, or no patch. If it was emptied by mistake, a GitOps tool prunes or undoes what it had.",
		"Restore the file, or delete it.")
	RepeatedKey = warning("repeated-key",
		"A map in a variable file has a key twice. As in Ansible, the last one counts, so what the earlier one holds is not applied.",
		"Join the two, or remove one.")
	EmptyFolder = note("empty-folder",
		"A folder has no manifests. That is how Git leaves a submodule that was not fetched, and a GitOps tool prunes the objects that it had.",
		"Fetch the submodule, or delete the folder.")
	OutputFolder = note("output-folder",
		"A link in the input leads to the folder of `--output-dir`, which is not read.",
		"Remove the link.")
	LinkNotFollowed = note("link-not-followed",
		"A link is broken, or leads to a folder above the input. The manifests behind it are not read.",
		"Link to the files or folders that you need.")
	KptPipeline = note("kpt-pipeline",
		"A Kptfile hides objects from awx-krm, which needs your Secrets and its own earlier output, or renames objects after it has run.",
		"Give awx-krm no `selectors` or `exclude`, and put functions that rename before it.")
	SecretNotEncrypted = warning("secret-not-encrypted",
		"A Secret's value goes into the folder of `--output-dir` in clear, and such a folder is usually committed or published.",
		"Encrypt the Secret with SOPS, or keep it out of the input.")
	SecretNotDecryptable = warning("secret-not-decryptable",
		"A Secret or a ConfigMap holds SOPS ciphertext without the `sops` section that Flux needs to decrypt it. Under Argo CD, which decrypts nothing, any ciphertext in one is an error, unless the object silences this code.",
		"Encrypt a whole Secret manifest, not the input of a `secretGenerator`. Under Argo CD, let KSOPS decrypt it.")
	NotAManifest = note("not-a-manifest",
		"A file in a folder shows no sign of being a Kubernetes manifest, as with Helm values or a playbook, so it is skipped.",
		"Nothing, if it is another tool's file. If it should be a manifest, name it on the command line to see what is wrong.")
	KptNotRendered = note("kpt-not-rendered",
		"A kpt package's pipeline has other functions, so `diff` takes its `generated/` as it is, and misses edits since the last render.",
		"Run `kpt fn render` first. If you always do, ignore this code in the Kptfile.")

	// What --output-dir finds by comparing a render with the one before it
	ChangeRefused = note("change-refused",
		"The API server will refuse to change an object from the output folder's last render to this one.",
		"Follow the steps in the note. `awx-krm diff` says the same before a change is merged.")
	DataAtRisk = note("data-at-risk",
		"Going from the output folder's last render to this one, AWX would lose, or no longer find, its data or its key.",
		"Follow the steps in the note before you publish the folder. The next run compares with this render, so it does not repeat the note.")

	// The output of the operator's Helm chart
	OperatorLeftOut = note("operator-left-out",
		"`--without-operator` has removed the AWX Operator from the input. If the operator still runs this AWX, a switch to the output prunes the AWX resource, and Kubernetes deletes what that owns.",
		"Take a running AWX over with `awx-krm adopt` first. After that, or for a new AWX, ignore this code on any object of the input.")
	HelmNamespace = note("helm-namespace",
		"A resource from `helm template` names another namespace than `--namespace`, and stays there. Helm writes `default` when it is given none. With `--without-operator` this is an error.",
		"Give both programs the same `--namespace`. If the resource belongs there, ignore this code on any object of the input, which lifts that error too.")
	ChartPlaceholder = note("chart-placeholder",
		"A Secret holds `Unset`, which the operator's chart writes for a value of `AWX.postgres` that it was not given. Applied over the real Secret, that cuts AWX off from its database.",
		"Give Helm the missing value. It may have come from `--set`, `valuesFrom` or `parameters`.")
)
