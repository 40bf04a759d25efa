package rules

import "slices"

// The packs.
const (
	credentials = "credentials"
	identity    = "identity"
	fromFiles   = "files"
)

// Ranks, from the most specific rule to the least.
const (
	rankShape = iota
	rankFile
	rankHeader
	rankAssignment
	rankEntered
	rankGenericFile
	rankIdentityShape
	rankIdentityKey
)

// builtinID indexes builtins. The vendors' rules follow the named ones.
type builtinID int

const (
	noRule builtinID = iota
	assignment
	authorization
	urlPassword
	urlSignature
	privateKey
	jwt
	enteredCredential
	email
	username
	accountNumber
	paymentCard
	iban
	usSSN
	phone
	personName
	birthDate
	postalAddress
	nationalID
	deviceID
	clientIP
	firstVendor
)

var builtins = slices.Concat([]Rule{
	assignment:        {ID: "assignment", Pack: credentials, Rank: rankAssignment},
	authorization:     {ID: "authorization", Pack: credentials, Rank: rankHeader},
	urlPassword:       {ID: "url-password", Pack: credentials, Rank: rankHeader},
	urlSignature:      {ID: "url-signature", Pack: credentials, Rank: rankHeader},
	privateKey:        {ID: "private-key", Pack: credentials, Rank: rankShape},
	jwt:               {ID: "jwt", Pack: credentials, Rank: rankShape},
	enteredCredential: {ID: "entered-credential", Pack: credentials, Rank: rankEntered},
	email:             {ID: "email", Pack: identity, Rank: rankIdentityShape},
	username:          {ID: "username", Pack: identity, Rank: rankIdentityKey},
	accountNumber:     {ID: "account-number", Pack: identity, Rank: rankIdentityKey},
	paymentCard:       {ID: "payment-card", Pack: identity, Rank: rankIdentityShape},
	iban:              {ID: "iban", Pack: identity, Rank: rankIdentityShape},
	usSSN:             {ID: "us-ssn", Pack: identity, Rank: rankIdentityShape},
	phone:             {ID: "phone", Pack: identity, Rank: rankIdentityShape},
	personName:        {ID: "person-name", Pack: identity, Rank: rankIdentityKey},
	birthDate:         {ID: "birth-date", Pack: identity, Rank: rankIdentityKey},
	postalAddress:     {ID: "postal-address", Pack: identity, Rank: rankIdentityKey},
	nationalID:        {ID: "national-id", Pack: identity, Rank: rankIdentityKey},
	deviceID:          {ID: "device-id", Pack: identity, Rank: rankIdentityKey},
	clientIP:          {ID: "client-ip", Pack: identity, Rank: rankIdentityKey},
}, vendorRules())

// glance looks at the raw text round a keyword.
type glance func(text []byte, start, end int) bool

// trigger is code that runs at a keyword.
type trigger struct {
	keywords string      // with spaces between, and ␣ for a space in one
	serves   []builtinID // the trigger is in force if one of these is
	// hopeless, if set, reports that find need not run. Without it, inAnyFrame does.
	hopeless glance
	// inAnyFrame is what of hopeless also holds of each part of the text, so that it may be asked about a whole batch.
	inAnyFrame glance
	// whenEscaped is hopeless for a keyword that is not spelled out, and holds in any frame.
	whenEscaped func(text []byte, start int) bool
	find        func(s *search, start, end int)
}

func builtinTriggers() []trigger {
	return slices.Concat(nameTriggers(), shortNameTriggers, commandTriggers(), vendorTriggers(), urlTriggers, keyTriggers, sqlTriggers,
		accountTriggers, loginTriggers, []trigger{foreignTrigger, bearerTrigger, dockerTrigger, jwtTrigger, basicTrigger})
}

// sweep is code that has no keyword, and so reads every text.
type sweep struct {
	serves []builtinID
	find   func(*search)
}

var sweeps = []sweep{
	{[]builtinID{email}, (*search).emails},
	{[]builtinID{paymentCard, iban, usSSN, phone}, (*search).numbers},
}
