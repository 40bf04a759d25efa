package fields

// Step is one step of a path: a key, an index, or any of them.
type Step struct {
	Key string
	// Index is an element's, or ByKey, or Any.
	Index int
}

// The values of Step.Index that are no index.
const (
	ByKey = -1
	Any   = -2
)

// Selector gives flags to the field at the end of a path, and to all that is below it.
type Selector struct {
	Root  int
	Path  []Step
	Flags Flags
}

const selected = Skipped | SkipsRules | Whole

// Select applies the selectors, by the keys as they now are.
func (r *Record) Select() {
	if len(r.Selectors) == 0 {
		return
	}
	for i := range r.Nodes {
		r.Nodes[i].Flags &^= selected
	}
	for _, s := range r.Selectors {
		r.Visit(s.Root, s.Path, func(value int) {
			r.Nodes[value].Flags |= s.Flags
			if key := r.Nodes[value].Key; key >= 0 {
				r.Nodes[key].Flags |= s.Flags &^ Whole
			}
		})
	}
	for i := range r.Nodes {
		if n := &r.Nodes[i]; n.Parent >= 0 {
			n.Flags |= r.Nodes[n.Parent].Flags & selected
		}
	}
}

// Visit visits the values that a path leads to from a root.
func (r *Record) Visit(root int, path []Step, visit func(value int)) {
	for i := 0; i < len(r.Nodes) && r.Nodes[i].Parent < 0; i = int(r.Nodes[i].Next) {
		if int(r.Nodes[i].Parent) == Root(root) {
			r.follow(i, path, visit)
		}
	}
}

func (r *Record) follow(node int, path []Step, visit func(int)) {
	// A list of bytes has no elements of its own, so one of them stands for all.
	if len(path) == 0 || len(path) == 1 && path[0].Index != ByKey && r.Nodes[node].Kind == Bytes {
		visit(node)
		return
	}
	isList, step := r.Nodes[node].Kind == List, path[0]
	for i := range r.Values(node) {
		if step.Index == Any || isList && step.Index == int(-1-r.Nodes[i].Key) ||
			step.Index == ByKey && r.Nodes[i].Key >= 0 && string(r.KeyOf(i)) == step.Key {
			r.follow(i, path[1:], visit)
		}
	}
}
