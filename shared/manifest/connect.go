package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // The one auth provider that kubectl still has.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Connection names a cluster, by Host or by a kubeconfig file. The zero value
// means the current context of $KUBECONFIG, else of ~/.kube/config. There is no
// fallback to localhost or to a Pod's service account.
type Connection struct {
	Kubeconfig string
	Context    string

	// InCluster selects the cluster and the service account of the Pod that this runs in.
	InCluster bool

	// Host is the API server's URL. With it, no kubeconfig file is read.
	Host string
	// The fields below go with Host. Certificates and keys are PEM text.
	Token                string
	ClusterCACertificate string
	ClientCertificate    string
	ClientKey            string
	TLSServerName        string
	Insecure             bool
	Exec                 *Exec
}

// Exec is a credential plugin, as in a kubeconfig file.
type Exec struct {
	// APIVersion defaults to client.authentication.k8s.io/v1beta1.
	APIVersion string
	Command    string
	Args       []string
	Env        map[string]string
}

// A Cluster acts on the sets of one cluster. It is safe for concurrent use.
type Cluster struct {
	client           *kubeapi.Client
	host             string
	contextNamespace string
}

// Connect reads the connection's settings. It sends no request.
func Connect(connection Connection) (*Cluster, error) {
	load := connection.fromKubeconfig
	switch {
	case connection.InCluster:
		load = connection.fromPod
	case connection.Host != "":
		load = connection.fromHost
	}
	config, namespace, err := load()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // The number of workers bounds the load.
	config.UserAgent = owners.Self
	config.WarningHandlerWithContext = serverWarnings{}
	client, err := kubeapi.NewClient(config)
	if err != nil {
		return nil, fmt.Errorf("the settings for the cluster at %s: %w", config.Host, err)
	}
	return &Cluster{client: client, host: config.Host, contextNamespace: namespace}, nil
}

// serviceAccountDir is where Kubernetes mounts a Pod's credentials.
var serviceAccountDir = "/var/run/secrets/kubernetes.io/serviceaccount"

func (c Connection) fromPod() (*rest.Config, string, error) {
	if c != (Connection{InCluster: true}) {
		return nil, "", option.Advice("{in_cluster} names a cluster and its credentials, so it goes with no other setting of the connection")
	}
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	if host == "" || port == "" {
		return nil, "", option.Advice("{in_cluster} works only in a Pod, where KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are set")
	}
	namespace, err := os.ReadFile(filepath.Join(serviceAccountDir, "namespace"))
	if err != nil {
		return nil, "", fmt.Errorf("the Pod has no service account mounted: %w", err)
	}
	return &rest.Config{
		Host:            "https://" + net.JoinHostPort(host, port),
		BearerTokenFile: filepath.Join(serviceAccountDir, "token"), // It is read again as it is rotated.
		TLSClientConfig: rest.TLSClientConfig{CAFile: filepath.Join(serviceAccountDir, "ca.crt")},
	}, strings.TrimSpace(string(namespace)), nil
}

func (c Connection) fromHost() (*rest.Config, string, error) {
	if c.Kubeconfig != "" || c.Context != "" {
		return nil, "", errors.New("host and kubeconfig or context each name a cluster; give only one")
	}
	config := &rest.Config{Host: c.Host, BearerToken: strings.TrimSpace(c.Token), TLSClientConfig: rest.TLSClientConfig{
		CAData:     []byte(c.ClusterCACertificate),
		CertData:   []byte(c.ClientCertificate),
		KeyData:    []byte(c.ClientKey),
		ServerName: c.TLSServerName,
		Insecure:   c.Insecure,
	}}
	if !strings.Contains(c.Host, "://") {
		config.Host = "https://" + c.Host // client-go would send the token in clear.
	}
	if c.Exec != nil {
		config.ExecProvider = &clientcmdapi.ExecConfig{
			APIVersion:      cmp.Or(c.Exec.APIVersion, "client.authentication.k8s.io/v1beta1"),
			Command:         c.Exec.Command,
			Args:            c.Exec.Args,
			InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
		}
		for _, name := range slices.Sorted(maps.Keys(c.Exec.Env)) {
			config.ExecProvider.Env = append(config.ExecProvider.Env, clientcmdapi.ExecEnvVar{Name: name, Value: c.Exec.Env[name]})
		}
	}
	return config, "", nil
}

func (c Connection) fromKubeconfig() (*rest.Config, string, error) {
	if c != (Connection{Kubeconfig: c.Kubeconfig, Context: c.Context}) {
		return nil, "", errors.New("host is empty, but a token, certificate or other setting that goes with it is given")
	}
	if isContent(c.Kubeconfig) || c.Kubeconfig == "" && slices.ContainsFunc(filepath.SplitList(os.Getenv("KUBECONFIG")), isContent) {
		return nil, "", errors.New("the path of a kubeconfig is expected, but its text is given; write it to a file")
	}
	rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: expandHome(c.Kubeconfig)}
	if c.Kubeconfig == "" {
		rules.Precedence = filepath.SplitList(cmp.Or(os.Getenv("KUBECONFIG"), expandHome("~/.kube/config")))
	}
	where := cmp.Or(rules.ExplicitPath, strings.Join(rules.Precedence, ", "))
	file, err := rules.Load()
	if err != nil {
		return nil, "", fmt.Errorf("kubeconfig: %w", err)
	}

	name := cmp.Or(c.Context, file.CurrentContext)
	chosen := file.Contexts[name]
	if len(file.Contexts) == 0 {
		return nil, "", fmt.Errorf("no cluster is configured: the kubeconfig %s is missing or has no context", where)
	}
	if chosen == nil {
		known := strings.Join(slices.Sorted(maps.Keys(file.Contexts)), ", ")
		return nil, "", fmt.Errorf("the kubeconfig %s has no context %q; %w: %s", where, name, option.Advice("set {context} to one of"), known)
	}
	if cluster := file.Clusters[chosen.Cluster]; cluster == nil || cluster.Server == "" {
		return nil, "", fmt.Errorf("the kubeconfig %s has no server for the context %q", where, name)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, name, &clientcmd.ConfigOverrides{}, rules).ClientConfig()
	if err != nil {
		return nil, "", fmt.Errorf("the kubeconfig %s: %w", where, err)
	}
	return config, chosen.Namespace, nil
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
