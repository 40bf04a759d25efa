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
	clear(r.onward)
	for i := range r.Nodes {
		r.Nodes[i].Flags &^= selected
	}
	for _, s := range r.Selectors {
		r.visit(s.Root, s.Path, func(value int, rest []Step) { r.give(s.Flags, value, rest) })
	}
	r.inherit(0)
}

// SelectIn goes on with the paths that lead into a host's JSON text, once that has been read from the node root on.
func (r *Record) SelectIn(host, root int) {
	for _, path := range r.onward[host] {
		r.follow(root, path, func(value int, rest []Step) { r.give(Whole, value, rest) })
	}
	if r.Nodes[host].Is(Entered) {
		r.inherit(root)
	}
}

func (r *Record) give(flags Flags, value int, rest []Step) {
	n := &r.Nodes[value]
	if n.Kind == Text && len(rest) > 0 {
		// Only what takes more goes into a text: any program can write one that looks like a field to skip.
		if flags == Whole {
			if r.onward == nil {
				r.onward = map[int][][]Step{}
			}
			r.onward[value] = append(r.onward[value], rest)
			n.Flags |= Entered
		}
		return
	}
	if n.Kind == Bytes && len(rest) == 0 && flags == Whole { // it goes as any other list does
		n.Kind, n.Text = List, nil
	}
	if n.Flags |= flags; n.Key >= 0 {
		r.Nodes[n.Key].Flags |= flags &^ Whole
	}
}

func (r *Record) inherit(from int) {
	for i := from; i < len(r.Nodes); i++ {
		if n := &r.Nodes[i]; n.Parent >= 0 {
			n.Flags |= r.Nodes[n.Parent].Flags & selected
		}
	}
}

// Visit visits the values that a path leads to from a root.
func (r *Record) Visit(root int, path []Step, visit func(value int)) {
	r.visit(root, path, func(value int, rest []Step) {
		if len(rest) == 0 {
			visit(value)
		}
	})
}

func (r *Record) visit(root int, path []Step, visit func(value int, rest []Step)) {
	for i := 0; i < len(r.Nodes) && r.Nodes[i].Parent < 0; i = int(r.Nodes[i].Next) {
		if int(r.Nodes[i].Parent) == Root(root) {
			r.follow(i, path, visit)
		}
	}
}

// follow stops short at a text, which may be JSON, and at a list of bytes, where one element stands for all.
func (r *Record) follow(node int, path []Step, visit func(value int, rest []Step)) {
	kind := r.Nodes[node].Kind
	if len(path) == 0 || kind == Text || kind == Bytes && len(path) == 1 && path[0].Index != ByKey {
		visit(node, path)
		return
	}
	step := path[0]
	for i := range r.Values(node) {
		if step.Index == Any || kind == List && step.Index == int(-1-r.Nodes[i].Key) ||
			step.Index == ByKey && r.Nodes[i].Key >= 0 && string(r.KeyOf(i)) == step.Key {
			r.follow(i, path[1:], visit)
		}
	}
}
