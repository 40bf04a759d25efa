// Package names says what a name, such as spring.datasource.password or X-Api-Key, tells of its value.
//
// It is the one classifier: rules, registered values and users' own keys all ask it, and the
// prefilter's keywords are derived from its table. Case and separators do not matter, so dbPw,
// db.pw and DB_PW are one name.
package names

// Kind is what a name says that its value is.
type Kind uint8

// The kinds of credential go from the name that leaves the least doubt to the one that leaves the most.
const (
	Unknown Kind = iota

	Sensitive // a name from sensitive_keys
	Password  // password: any value at all
	Secret    // api_key: the same, but no small number or version
	Likely    // deploy_token, sync_pass: the same, but no number or short id
	Secrets   // secrets, tokens: a collection, of what no one would take for words
	Token     // auth: what no one would take for a word
	Random    // salt, STRIPE_KEY: a long random string
	VagueKey  // stripeKey: the same, but no UUID or short id
	BareKey   // key, userKey: a long random string in mixed case
	PIN       // a short code with digits

	Authorization // a scheme and its credentials
	Cookies
	SetCookie

	Username
	AccountNumber
	AccountID
	SSN
	Phone
	PersonName
	BirthDate
	PostalAddress
	NationalID
	DeviceID
	ClientIP

	// Kinds is how many there are.
	Kinds
)

// IsCredential reports whether a value of this kind is, as a whole, a credential.
func (k Kind) IsCredential() bool { return k >= Sensitive && k <= PIN }

// IsHeader reports whether a value of this kind holds credentials among other text.
func (k Kind) IsHeader() bool { return k >= Authorization && k <= SetCookie }

// Role is the part that a name plays among its neighbours. A name may have several.
type Role uint8

// The roles.
const (
	Naming      Role = 1 << iota // name, ParameterKey: its value is the name of a neighbour's value
	Value                        // value, old, stringValue: it holds what something else names
	Holding                      // data, text, hash: it may well do so
	Describing                   // type, minLength, message: it speaks of a value, and is not one
	Counting                     // PORT, timeout_ms: its value is a plain number
	Identifying                  // user, database, tenant: its value is a plain word
	Allowed                      // a name from allow_keys
	Partial                      // recovery, birth: with the word beside it, it may be a name
)

// Meaning is all that a name says.
type Meaning struct {
	Kind Kind
	Role Role
}

// Is reports whether the name plays any of the roles.
func (m Meaning) Is(roles Role) bool { return m.Role&roles != 0 }
