#!/usr/bin/env bash
# Does the operator's work for resources.yaml, which must be applied already: it creates the
# objects under the operator's field manager, gives them their owners, and migrates the database.
# usage: [KIND=ascender] install.sh NAMESPACE [CREATE-FLAG...] <instance.yaml
set -euo pipefail

namespace=$1
shift
kind=${KIND:-awx}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

k() { kubectl --namespace "$namespace" "$@"; }

create_owned() {
  local owner=$1 file=$2 reference
  shift 2
  reference=$(k get "$owner" -o 'jsonpath="apiVersion":"{.apiVersion}","kind":"{.kind}","name":"{.metadata.name}","uid":"{.metadata.uid}"')
  k create --field-manager=OpenAPI-Generator -f "$file" "$@"
  k patch --field-manager=OpenAPI-Generator -f "$file" --type=merge -p "{\"metadata\":{\"ownerReferences\":[{$reference}]}}"
}

openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=mesh -keyout "$work/work-private-key.pem" -out "$work/ca.crt" 2>/dev/null
openssl pkey -pubout -in "$work/work-private-key.pem" -out "$work/work-public-key.pem"
k create secret tls awx-receptor-ca --cert="$work/ca.crt" --key="$work/work-private-key.pem"
k create secret generic awx-receptor-work-signing --from-file="$work/work-private-key.pem" --from-file="$work/work-public-key.pem"

cat >"$work/instance.yaml"
create_owned "$kind/awx" "$work/instance.yaml" "$@"
create_owned "${kind}meshingress/hop" "$(dirname "$0")/mesh.yaml" "$@"

k rollout status --timeout=10m deployment/awx-web
k exec deployment/awx-web -- timeout 600 sh -c 'until awx-manage migrate --noinput; do sleep 2; done'
