package rules

import (
	"bytes"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// expects is what a key's value must look like.
type expects uint8

// For credentials these go from the least demanding to the most.
const (
	aPassword   expects = iota // anything that is a value at all
	aSecret                    // the same, but no small number, object or resource name
	aToken                     // something that no one would take for a word
	aRandom                    // a long random string
	aBareKey                   // a random string: in a URL any, elsewhere one that is no hash
	aPIN                       // a short code with digits
	aQueryToken                // a random string, as a URL's parameter
	aHeader                    // a scheme and its credentials
	aCookieList
	aSetCookie
	anIdentifier // any one word
	aPhrase      // may hold spaces
	aNumber      // mostly digits
	anAddress    // an IP address
)

// meaning is what a key says of its value.
type meaning struct {
	rule    builtinID
	expects expects
}

// nameGroup is a row of the table of keys.
type nameGroup struct {
	meaning
	keywords string // every name holds one, however its words are joined
	names    string // the last words of a key, run together
}

// nameGroups is searched for the most words that end a key, so page_token is found before token.
var nameGroups = []nameGroup{
	{meaning{assignment, aPassword}, "pass pwd psw _pw pw= pw: rootpw bindpw kennwort senha contrasena wachtwoord", `password passwd passphrase passcode
		pwd pswd psw pw passwort rootpw bindpw dbpass userpass adminpass rootpass storepass keypass requirepass
		smtppass mailpass ftppass sshpass authpass loginpass mysqlpass redispass sudopass becomepass newpass oldpass
		kennwort senha contrasena wachtwoord motdepasse passord`},
	{meaning{assignment, aSecret}, "pass secret token key credential creds psk jwt bearer _auth masterauth mnemonic", `pass secret token
		credential credentials creds psk jwt bearer masterauth basicauth mnemonic
		apikey accesskey secretkey privatekey privkey signingkey encryptionkey decryptionkey masterkey licensekey licencekey
		authkey clientkey appkey applicationkey accountkey sharedkey subscriptionkey hmackey consumerkey adminkey
		servicekey securitykey cryptokey cipherkey aeskey jwtkey unsealkey recoverykey deploykey writekey integrationkey
		functionskey storagekey accesskeysecret secretkeybase presharedkey webhookkey developerkey rolekey`},
	{meaning{assignment, aToken}, "auth= auth: _auth sessid jsession .sid secret pass key", "auth phpsessid jsessionid connectsid secretid passwords apikeys"},
	{meaning{assignment, aRandom}, "key token secret verifier assertion samlresponse _salt", "key tokens secrets codeverifier clientassertion samlresponse salt"},
	{meaning{assignment, aPIN}, "pin otp cvv cvc", "pin pincode otp totp otpcode cvv cvc"},
	{meaning{assignment, aQueryToken}, "?code= &code=", "code"},
	{meaning{urlSignature, aQueryToken}, "sig= signature hmac=", "sig signature hmac"},
	{meaning{authorization, aHeader}, "authoriz authoris", "authorization authorisation authorizationheader"},
	{meaning{authorization, aCookieList}, "cookie", "cookie cookies"},
	{meaning{authorization, aSetCookie}, "cookie", "setcookie"},
	{meaning{}, "", `pagetoken nexttoken continuationtoken paginationtoken cancellationtoken canceltoken synctoken resumetoken
		idempotencytoken locktoken fencingtoken windowtoken activitytoken unexpectedtoken unknowntoken
		eostoken bostoken padtoken unktoken septoken clstoken masktoken stoptoken firsttoken lasttoken pertoken starttoken endtoken
		expectedtoken illegaltoken unrecognizedtoken designtoken cursortoken skiptoken deltatoken markertoken
		existingsecret pullsecret tlssecret amzcredential googcredential allowcredentials
		proxypass fastcgipass uwsgipass grpcpass renderpass firstpass secondpass testpass compilerpass shadowpass
		publickey pubkey hostkey cachekey primarykey foreignkey partitionkey sortkey rangekey hashkey rowkey shardkey routingkey
		idempotencykey objectkey skey bucketkey filekey groupkey lockkey messagekey dedupkey dedupekey uniquekey indexkey
		websocketkey tracekey jobkey taskkey queuekey rediskey entitykey recordkey sitekey publishablekey gpgkey kmskey
		restorekey lookupkey mapkey tagkey labelkey configkey itemkey resourcekey aggregationkey correlationkey
		sharedlibrarykey gpiopin cpupin oldpwd`},

	{meaning{username, anIdentifier}, "user login logname account principal nickname screen", `user username userid login loginname
		loginid logname ruser accountname userprincipalname principal nickname screenname`},
	{meaning{accountNumber, aNumber}, "account acct customer member routing patient subscriber employee policy sort", `account
		accountnumber accountno accountnum acct acctno acctnum acctnumber routingnumber sortcode policynumber`},
	{meaning{accountNumber, anIdentifier}, "account acct customer member patient subscriber employee", `accountid acctid
		customerid customernumber memberid membernumber patientid subscriberid employeeid employeenumber`},
	{meaning{usSSN, aNumber}, "ssn social", "ssn socialsecuritynumber"},
	{meaning{phone, aNumber}, "phone mobile msisdn fax tel= tel:", `phone phonenumber phoneno telephone telephonenumber
		mobile mobilenumber cellphone msisdn fax tel`},
	{meaning{personName, aPhrase}, "name cardholder", `firstname lastname fullname givenname familyname middlename surname
		maidenname realname customername patientname cardholder cardholdername holdername`},
	{meaning{birthDate, aPhrase}, "birth dob", "dob dateofbirth birthdate birthday"},
	{meaning{postalAddress, aPhrase}, "street address postal postcode zip", `street streetaddress homeaddress billingaddress
		shippingaddress postaladdress mailingaddress addressline postalcode postcode zipcode`},
	{meaning{nationalID, aNumber}, "passport national tax driver nino aadhaar", `passport passportnumber passportno nationalid taxid
		taxnumber driverslicense driverlicense driverslicensenumber nino aadhaar`},
	{meaning{deviceID, aNumber}, "imei imsi iccid idfa advertising", "imei imsi iccid idfa advertisingid"},
	{meaning{clientIP, anAddress}, "client remote forwarded real connecting user rhost", `clientip clientaddr clientaddress remoteaddr
		remoteaddress remoteip forwardedfor realip connectingip userip rhost`},
}

var meanings = func() map[string]meaning {
	table := map[string]meaning{}
	for _, group := range nameGroups {
		for name := range strings.FieldsSeq(group.names) {
			table[name] = group.meaning
		}
	}
	return table
}()

// gluedNames also count at the end of a longer word, as in PGPASSWORD.
var gluedNames = strings.Fields("password passwd passphrase pwd secret token apikey accesskey secretkey privatekey username")

var (
	// sameThing are words that follow a credential's name and still mean the credential.
	sameThing = ascii.WordsOf(`value val string str data text plain plaintext clear raw base b hex pem json encoded enc encrypted
		hash confirm confirmation repeat again retype old new current prod production dev staging live primary secondary header content`)
	// aboutIt are words that make a key speak of a credential without holding one.
	aboutIt = ascii.WordsOf(`type types kind file files filename path dir directory name names id ids uid uuid ref reference arn url uri
		endpoint host server count counts length len size limit max min ttl expiry expires expire expiration expired exp lifetime
		age timeout time at date policy required enabled disabled provider source store manager version format algorithm alg
		method mode scheme prefix suffix field param label hint prompt stdin env var variable status state error err reason
		usage used index idx offset position namespace mount volume hashed fingerprint digest checksum sha thumbprint accessor
		issuer audience scope scopes strength regex pattern changed updated created reset rotation cache bucket service filter
		handler controller validator encoder factory class go java py js ts rb rs c cc cpp php cs kt yaml yml txt log conf
		crt csr pub interval duration ms seconds helper location selector authentication attempts request response agent`)
	// askingWords open the name of a flag or a count, as in has_password.
	askingWords = ascii.WordsOf("has is use uses no num max min total need needs require requires show hide ask enable disable allow skip automount")
)

const (
	maxNameLength = 96
	maxNameWords  = 3 // the most that a row of the table joins
)

var nameBytes = ascii.Alnum.With("_-.")

// words is a name in lower case, without its separators and digits.
type words struct {
	letters [maxNameLength]byte
	starts  [maxNameLength + 1]uint8
	count   int
}

// split breaks a name at separators, digits and changes of case.
func (w *words) split(name []byte) {
	name = name[max(0, len(name)-maxNameLength):]
	var n uint8
	for i, c := range name {
		if !ascii.Letter[c] {
			continue
		}
		if !ascii.Letter.At(name, i-1) || ascii.Upper[c] && (ascii.Lower[name[i-1]] || ascii.Lower.At(name, i+1)) {
			w.starts[w.count] = n
			w.count++
		}
		w.letters[n] = ascii.Fold(c)
		n++
	}
	w.starts[w.count] = n
}

func (w *words) join(from, to int) []byte { return w.letters[w.starts[from]:w.starts[to]] }

// ending looks up the words before the nth.
func (w *words) ending(n int) (meaning, bool) {
	for from := max(0, n-maxNameWords); from < n; from++ {
		if m, ok := meanings[string(w.join(from, n))]; ok {
			return m, true
		}
	}
	last := w.join(n-1, n)
	for _, name := range gluedNames {
		if ascii.Has(last, len(last)-len(name), name) {
			return meanings[name], true
		}
	}
	return meaning{}, false
}

// meaningOf says what a name, such as spring.datasource.password or X-Api-Key, holds.
func meaningOf(name []byte) meaning {
	var w words
	w.split(name)
	qualified := false // by a word of unknown sense, as in PASSWORD_ORDERS
	for n := w.count; n > 0 && n > w.count-4; n-- {
		m, ok := w.ending(n)
		switch last := w.join(n-1, n); {
		case !ok && aboutIt.Has(last):
			return meaning{}
		case !ok:
			qualified = qualified || !sameThing.Has(last)
			continue
		case qualified && (m.rule != assignment || m.expects > aSecret):
			return meaning{}
		case m.rule == assignment && m.expects < aToken && (qualified || w.count > 1 && askingWords.Has(w.join(0, 1))):
			m.expects = aToken
		case m.expects == aRandom && string(w.join(0, w.count)) == "key":
			m.expects = aBareKey
		}
		return m
	}
	return meaning{}
}

// meaningOfKey is meaningOf for a field of a record.
func meaningOfKey(key []byte) meaning {
	key = tellingPart(key)
	if isForeignKey(key) {
		return meaning{assignment, aPassword}
	}
	m := meaningOf(key)
	if m.rule == noRule || m.expects == aQueryToken || !holdsKeyword(key, m) {
		return meaning{}
	}
	return m
}

// tellingPart is the part of a key that its meaning depends on. A huge key is asked about for each of its values.
func tellingPart(key []byte) []byte {
	if ascii.HasFold(key, 0, "checksum/") {
		return nil
	}
	return key[max(0, len(key)-maxNameLength):]
}

// lastKey remembers a meaning, since the elements of an array share their key.
type lastKey struct {
	telling []byte
	meaning meaning
}

func (l *lastKey) meaningOf(key []byte) meaning {
	if telling := tellingPart(key); !bytes.Equal(telling, l.telling) {
		l.telling, l.meaning = append(l.telling[:0], telling...), meaningOfKey(key)
	}
	return l.meaning
}

// holdsKeyword keeps a field's fate from depending on whether the scanner passed over its record.
func holdsKeyword(key []byte, m meaning) bool {
	if shortNames.Has(key) {
		return true
	}
	for _, keyword := range keywordsOfRule[m.rule] {
		for at := range key {
			if key[at]|0x20 == keyword[0]|0x20 && ascii.HasFold(key, at, keyword) && !endsVerb(key, at) && !opensLoginReport(key, at) {
				return true
			}
		}
	}
	return false
}

var keywordsOfRule = func() (keywords [firstVendor][]string) {
	for _, group := range nameGroups {
		keywords[group.rule] = append(keywords[group.rule], strings.Fields(group.keywords)...)
	}
	return keywords
}()
