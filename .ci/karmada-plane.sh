# shellcheck shell=bash
# Functions that run a Karmada with the members east and west, on loopback, as children of the calling shell.
# They read KARMADA_BIN, KARMADA_SOURCE and CONTROL_PLANE_BIN, and keep every file in $plane.

members=(east west)
patience=${KARMADA_PATIENCE:-300}
declare -A pids ports

fail() {
  echo "$*" >&2
  exit 1
}

# Karmada's Makefile gives its programs a prefix, and `go build` does not.
karmada_program() {
  if [[ -x $KARMADA_BIN/karmada-$1 ]]; then echo "$KARMADA_BIN/karmada-$1"; else echo "$KARMADA_BIN/$1"; fi
}

kube() {
  env -i "$CONTROL_PLANE_BIN/kubectl" --kubeconfig "$plane/$1" --cache-dir "$plane/cache" \
    --request-timeout "${patience}s" "${@:2}"
}

store() { kube "$1" apply --server-side --force-conflicts --validate=false -f - >/dev/null; }

# With no environment, so that no proxy or ETCD_ setting reaches it.
launch() {
  : >"$plane/$1.log"
  env -i -C "$plane" "${@:2}" </dev/null >>"$plane/$1.log" 2>&1 &
  pids[$1]=$!
}

end() {
  local name
  for name in "$@"; do
    [[ -v pids[$name] ]] || continue
    { kill -KILL "${pids[$name]}" && wait "${pids[$name]}"; } 2>/dev/null || true
    unset "pids[$name]"
  done
}

await() {
  local name limit=$((SECONDS + patience))
  until "$@" >"$plane/await.log" 2>&1; do
    for name in "${!pids[@]}"; do
      kill -0 "${pids[$name]}" 2>/dev/null || fail "$name has ended: $(tail -n 10 "$plane/$name.log")"
    done
    ((SECONDS < limit)) || fail "no success in $patience s: $*: $(tail -n 5 "$plane/await.log")"
    sleep 1
  done
}

choose_ports() {
  local name taken next=$((10500 + RANDOM % 9000))
  taken=$(ss -ltnH)
  for name in etcd peer karmada aggregated webhook "${members[@]}"; do
    while [[ $taken == *":$((++next)) "* ]]; do :; done
    ports[$name]=$next
  done
}

addresses_of() { ss -ltnpH | awk -v owner="pid=${pids[$1]}," 'index($0, owner) { print $4 }'; }

# Nothing is sent to a port until it is known to be this process's.
listens() { [[ $(addresses_of "$1") == *"127.0.0.1:${ports[$1]}"* ]]; }

check_loopback() {
  local name address
  for name in "${!pids[@]}"; do
    for address in $(addresses_of "$name"); do
      [[ $address == 127.0.0.1:* ]] || fail "$name listens on $address"
    done
  done
}

# One certificate serves every port, and is the aggregator's client certificate.
make_credentials() {
  local pki=$plane/pki new=(req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256)
  mkdir "$pki"
  {
    openssl "${new[@]}" -subj /CN=authority -keyout "$pki/ca.key" -out "$pki/ca.crt"
    openssl "${new[@]}" -subj /CN=loopback -keyout "$pki/tls.key" -out "$pki/tls.crt" \
      -CA "$pki/ca.crt" -CAkey "$pki/ca.key" -addext basicConstraints=CA:FALSE \
      -addext extendedKeyUsage=serverAuth,clientAuth \
      -addext subjectAltName=IP:127.0.0.1,DNS:aggregated.karmada-system.svc
    openssl ecparam -name prime256v1 -genkey -noout -out "$pki/signing.key"
  } 2>"$plane/openssl.log" || fail "openssl 3 is needed: $(cat "$plane/openssl.log")"
  authority=$(base64 -w0 "$pki/ca.crt")
  token=$(openssl rand -hex 24)
  echo "$token,admin,admin,system:masters" >"$pki/tokens.csv"
  serving=(--bind-address=127.0.0.1 --tls-cert-file=pki/tls.crt --tls-private-key-file=pki/tls.key
    "--etcd-servers=http://127.0.0.1:${ports[etcd]}" --profiling=false --enable-priority-and-fairness=false
    --requestheader-client-ca-file=pki/ca.crt --requestheader-allowed-names=loopback
    --requestheader-username-headers=X-Remote-User --requestheader-group-headers=X-Remote-Group
    --requestheader-extra-headers-prefix=X-Remote-Extra-)
}

# start_api_server NAME KUBECONFIG FLAGS...
start_api_server() {
  launch "$1" "$CONTROL_PLANE_BIN/kube-apiserver" "${serving[@]}" "--secure-port=${ports[$1]}" "--etcd-prefix=/$1" \
    --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 \
    --token-auth-file=pki/tokens.csv --authorization-mode=RBAC --service-account-issuer=berth-test \
    --service-account-key-file=pki/signing.key --service-account-signing-key-file=pki/signing.key "${@:3}"
  cat >"$plane/$2" <<YAML
apiVersion: v1
kind: Config
clusters: [{name: $1, cluster: {server: "https://127.0.0.1:${ports[$1]}", certificate-authority-data: $authority}}]
users: [{name: admin, user: {token: "$token"}}]
contexts: [{name: $1, context: {cluster: $1, user: admin}}]
current-context: $1
YAML
}

# start_kube_controllers NAME KUBECONFIG CONTROLLERS
start_kube_controllers() {
  launch "$1-controllers" "$CONTROL_PLANE_BIN/kube-controller-manager" "--kubeconfig=$2" "--controllers=$3" \
    --secure-port=0 --bind-address=127.0.0.1 --leader-elect=false
}

start_kubernetes() {
  local name client=http://127.0.0.1:${ports[etcd]} peer=http://127.0.0.1:${ports[peer]}
  launch etcd "$CONTROL_PLANE_BIN/etcd" --data-dir=etcd "--initial-cluster=default=$peer" \
    "--listen-client-urls=$client" "--advertise-client-urls=$client" \
    "--listen-peer-urls=$peer" "--initial-advertise-peer-urls=$peer"
  await listens etcd
  start_api_server karmada kubeconfig --disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection \
    --proxy-client-cert-file=pki/tls.crt --proxy-client-key-file=pki/tls.key
  for name in "${members[@]}"; do
    start_api_server "$name" "$name.kubeconfig" --disable-admission-plugins=ServiceAccount,TaintNodesByCondition
  done
  await listens karmada
  await kube kubeconfig get --raw /readyz
  for name in "${members[@]}"; do
    await listens "$name"
    await kube "$name.kubeconfig" get --raw /readyz
    start_kube_controllers "$name" "$name.kubeconfig" deployment,replicaset,garbagecollector,pvc-protection
  done
}

# Points a manifest of Karmada's at this webhook. A busy machine needs more than its 3 s.
to_webhook() {
  sed -E -e "s#https://[^/]*\.svc:443#https://127.0.0.1:${ports[webhook]}#" -e "s#\{\{caBundle\}\}#$authority#" \
    -e 's#timeoutSeconds: [0-9]+#timeoutSeconds: 30#' "$1"
}

install_karmada() {
  local patch
  cp -R --no-preserve=mode "$KARMADA_SOURCE/charts/karmada/_crds" "$plane/crds"
  for patch in "$KARMADA_SOURCE"/charts/karmada/_crds/patches/*.yaml; do
    to_webhook "$patch" >"$plane/crds/patches/${patch##*/}"
  done
  kube kubeconfig kustomize "$plane/crds" | store kubeconfig
  store kubeconfig <<YAML
{apiVersion: v1, kind: Namespace, metadata: {name: karmada-system}}
---
apiVersion: v1
kind: Service
metadata: {name: aggregated, namespace: karmada-system}
spec: {type: ExternalName, externalName: localhost}
---
apiVersion: v1
kind: Secret
metadata: {name: members, namespace: karmada-system}
data: {caBundle: $authority}
stringData: {token: "$token"}
YAML
  launch aggregated "$(karmada_program aggregated-apiserver)" "${serving[@]}" "--secure-port=${ports[aggregated]}" \
    --kubeconfig=kubeconfig --authentication-kubeconfig=kubeconfig --authorization-kubeconfig=kubeconfig
  await listens aggregated
  store kubeconfig <<YAML
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1alpha1.cluster.karmada.io}
spec:
  group: cluster.karmada.io
  version: v1alpha1
  groupPriorityMinimum: 1000
  versionPriority: 1
  caBundle: $authority
  service: {name: aggregated, namespace: karmada-system, port: ${ports[aggregated]}}
YAML
  await kube kubeconfig get --raw /apis/cluster.karmada.io/v1alpha1/clusters
}

join_members() {
  local name secret='{namespace: karmada-system, name: members}'
  for name in "${members[@]}"; do
    store kubeconfig <<YAML
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: $name}
spec:
  id: $name
  syncMode: Push
  apiEndpoint: https://127.0.0.1:${ports[$name]}
  secretRef: $secret
  impersonatorSecretRef: $secret
YAML
  done
}

start_plane() {
  choose_ports
  make_credentials
  start_kubernetes
  install_karmada
  join_members
}

# Starts Karmada's webhook and controllers anew, with the gates "default" or "all".
start_karmada() {
  local common=(--kubeconfig=kubeconfig --metrics-bind-address=0 --health-probe-bind-address=0) eviction=()
  if [[ $1 == all ]]; then
    common+=('--feature-gates=AllAlpha=true,AllBeta=true')
    eviction=(--enable-no-execute-taint-eviction)
  fi
  end controller-manager webhook
  launch webhook "$(karmada_program webhook)" "${common[@]}" \
    --bind-address=127.0.0.1 "--secure-port=${ports[webhook]}" --cert-dir=pki
  await listens webhook
  to_webhook "$KARMADA_SOURCE/artifacts/deploy/webhook-configuration.yaml" | store kubeconfig
  [[ -v pids[karmada-controllers] ]] || start_kube_controllers karmada kubeconfig garbagecollector
  launch controller-manager "$(karmada_program controller-manager)" "${common[@]}" "${eviction[@]}" \
    --leader-elect=false --cluster-status-update-frequency=4s --cluster-monitor-grace-period=10m
  await grep -q 'Starting workers' "$plane/controller-manager.log"
  await kube kubeconfig wait --for=condition=Ready --timeout=5s clusters.cluster.karmada.io --all
  check_loopback
}

stop_plane() { end "${!pids[@]}"; }
