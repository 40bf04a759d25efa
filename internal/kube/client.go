package kube

import (
	"errors"
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/flb-redact/flb-redact/internal/version"
)

var (
	errNoServer   = errors.New("no API server is known: run in a pod that has its service account's token, or set KUBECONFIG to a file that exists")
	errKubeconfig = errors.New("the kubeconfig cannot be read; kubectl config view says why")
)

// client-go writes to standard error by itself, and what it writes may quote an answer of the server's.
var silenceLibrary = sync.OnceFunc(func() { klog.SetLogger(klog.Logger{}) })

// connect finds the server as kubectl does: by KUBECONFIG or ~/.kube/config, and else by the pod's service account.
func connect() (*rest.RESTClient, error) {
	silenceLibrary()
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil // they write to the home folder
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
	if _, err := loader.RawConfig(); err != nil {
		return nil, errKubeconfig // a parser's error may quote a token
	}
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errNoServer
	} else if err != nil {
		return nil, fmt.Errorf("the kubeconfig: %w", err)
	}

	core := schema.GroupVersion{Version: "v1"}
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(core.WithKind("Secret"), &secret{})
	scheme.AddKnownTypeWithName(core.WithKind("SecretList"), &secretList{})
	metav1.AddToGroupVersion(scheme, core)
	config.APIPath, config.GroupVersion = "/api", &core
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent = "flb-redact/" + version.Version
	config.QPS = -1 // each namespace makes one request at a time, and backs off by itself
	return rest.RESTClientFor(config)
}
