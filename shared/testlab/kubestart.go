package testlab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

type kubeTools struct{ etcd, apiServer, controllers string }

func (k *Kube) start(tools kubeTools) error {
	var err error
	k.dir, err = os.MkdirTemp("", "kube")
	if err != nil {
		return err
	}
	ports, err := loopbackPorts(3)
	if err != nil {
		return err
	}
	etcd, peer := "http://127.0.0.1:"+strconv.Itoa(ports[0]), "http://127.0.0.1:"+strconv.Itoa(ports[1])
	k.URL, k.Kubeconfig = "https://127.0.0.1:"+strconv.Itoa(ports[2]), filepath.Join(k.dir, "kubeconfig")
	if err := k.writeCredentials(); err != nil {
		return err
	}

	if err := errors.Join(
		k.spawn(tools.etcd, "--data-dir=etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
			"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer),
		k.spawn(tools.apiServer, "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--secure-port="+strconv.Itoa(ports[2]),
			"--tls-cert-file=cert.pem", "--tls-private-key-file=key.pem", "--client-ca-file=cert.pem",
			"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
			"--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem", "--service-account-issuer="+k.URL,
			"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--allow-privileged=true",
			// With these two, no webhook or APIService behind a Service makes the server dial beyond loopback.
			"--enable-aggregator-routing=true", "--service-cluster-ip-range=127.96.0.0/16"),
	); err != nil {
		return err
	}
	if err := k.awaitReady(filepath.Base(tools.apiServer)); err != nil {
		return err
	}
	return k.spawnControllers(tools.controllers, "namespace,garbagecollector,clusterrole-aggregation")
}

// RunWorkloadControllers adds, until the test ends, the controllers that make Pods and
// volume claims, and that expire Jobs. They write the status of every workload, so
// the test must not be parallel. Pods still never start.
func (k *Kube) RunWorkloadControllers(t testing.TB) {
	t.Helper()
	workloads := &Kube{dir: t.TempDir(), Kubeconfig: k.Kubeconfig}
	t.Cleanup(workloads.stop)
	must(t, workloads.spawnControllers(Tool(t, "kube-controller-manager"),
		"deployment,replicaset,statefulset,job,ttl-after-finished,serviceaccount,pvc-protection"))
}

func (k *Kube) spawnControllers(program, names string) error {
	return k.spawn(program, "--kubeconfig="+k.Kubeconfig, "--secure-port=0", "--leader-elect=false", "--controllers="+names)
}

// writeCredentials makes one self-signed key serve TLS, sign service account
// tokens and identify an administrator.
func (k *Kube) writeCredentials() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		Subject: pkix.Name{CommonName: "admin", Organization: []string{"system:masters"}},
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	encodedKey, keyErr := x509.MarshalECPrivateKey(key)
	k.CA = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	k.key = string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encodedKey}))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(k.CA))
	k.transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}

	err = errors.Join(certificateErr, keyErr)
	for name, content := range map[string]string{
		"cert.pem":   k.CA,
		"key.pem":    k.key,
		"tokens.csv": KubeAdmin + ",admin,1,system:masters\n" + KubeTenant + ",tenant,2\n",
		"kubeconfig": KubeconfigText(k.URL, k.CA, KubeAdmin, ""),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(k.dir, name), []byte(content), 0o600))
	}
	return err
}

// spawn runs a server under a shell that kills it, and removes its files, when
// our end of a pipe closes. That also happens when the test binary is killed.
func (k *Kube) spawn(program string, args ...string) error {
	const watchdog = `trap '' INT; dir=$PWD; "$0" "$@" >"${0##*/}.log" 2>&1 </dev/null & read -r _; kill -9 $!; wait; rm -rf "$dir"`
	cmd := exec.Command("/bin/sh", append([]string{"-c", watchdog, program}, args...)...)
	cmd.Dir, cmd.Env = k.dir, []string{"PATH=/usr/bin:/bin", "HOME=" + k.dir, "GOGC=300"}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	k.stops = append(k.stops, func() {
		_ = pipe.Close()
		_ = cmd.Wait()
	})
	return cmd.Start()
}

func (k *Kube) stop() {
	for _, stop := range slices.Backward(k.stops) {
		stop()
	}
}

func (k *Kube) awaitReady(server string) error {
	answers := func(path string) bool {
		code, _, _ := k.request(http.MethodGet, path, "", "")
		return code == http.StatusOK
	}
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if answers("/readyz") && answers("/api/v1/namespaces/default") {
			return nil
		}
	}
	log, _ := os.ReadFile(filepath.Join(k.dir, server+".log"))
	return fmt.Errorf("%s did not become ready; its log ends:\n%s", server, log[max(0, len(log)-3000):])
}
