package kube

import (
	"bytes"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/flb-redact/flb-redact/registry"
)

// secret is what is read of a core/v1 Secret.
type secret struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Data              map[string][]byte `json:"data"`
}

type secretList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []*secret `json:"items"`
}

// DeepCopyObject makes secret a [runtime.Object].
func (s *secret) DeepCopyObject() runtime.Object {
	clone := &secret{TypeMeta: s.TypeMeta, ObjectMeta: *s.DeepCopy(), Data: map[string][]byte{}}
	for key, value := range s.Data {
		clone.Data[key] = bytes.Clone(value)
	}
	return clone
}

// DeepCopyObject makes secretList a [runtime.Object].
func (l *secretList) DeepCopyObject() runtime.Object {
	clone := &secretList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for _, item := range l.Items {
		clone.Items = append(clone.Items, item.DeepCopyObject().(*secret))
	}
	return clone
}

// slim drops the annotations and managed fields, which are often larger than the data.
func (s *secret) slim() {
	s.ObjectMeta = metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name, ResourceVersion: s.ResourceVersion}
}

func (s *secret) forRegistry() *registry.KubernetesSecret {
	data := make(map[string]string, len(s.Data))
	for key, value := range s.Data {
		data[key] = string(value)
	}
	return &registry.KubernetesSecret{Namespace: s.Namespace, Name: s.Name, Data: data}
}
