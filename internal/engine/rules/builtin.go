package rules

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/label"
)

// The packs.
const (
	credentials = "credentials"
	identity    = "identity"
	fromFiles   = "files"
	fromOptions = "options"
)

// Ranks, from the most specific rule to the least.
const (
	rankField = iota
	rankShape
	rankFile
	rankHeader
	rankAssignment
	rankEntered
	rankGenericFile
	rankIdentityShape
	rankIdentityKey
	rankAddress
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
	sensitiveKey
	ipAddress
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
	sensitiveKey:      {ID: "sensitive-key", Pack: fromOptions, Rank: rankAssignment},
	ipAddress:         {ID: "ip-address", Rank: rankAddress},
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

// These two are in force whatever the options say.
var (
	// Field names the value of a field in redact_fields.
	Field = &Rule{ID: "field", Label: label.RulePrefix + "field", Rank: rankField}
	// TooCostly names a whole text that would take too long to search.
	TooCostly = &Rule{ID: "too-costly", Label: label.RulePrefix + "too-costly"}
)

// trigger is code that runs at a keyword.
type trigger struct {
	keywords string      // with spaces between, and ␣ for a space in one
	serves   []builtinID // the trigger is in force if one of these is
	// guard, if set, is the rule's first test. It needs nothing but the bytes that it says it has read, and the one
	// on either side of them, so the prefilter can ask it too.
	guard func(text []byte, start, end int) (read Span, ok bool)
	find  func(s *search, start, end int)
}

func builtinTriggers() []trigger {
	return slices.Concat(commandTriggers(), vendorTriggers(), urlTriggers, linkTriggers, keyTriggers, sqlTriggers,
		accountTriggers, loginTriggers, []trigger{bearerTrigger, jwtTrigger, basicTrigger, accessLogTrigger})
}
