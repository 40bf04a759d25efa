package names

import "strings"

// A name in the table is the last words of a key, with _ where a separator may stand.
// The most words win, so page_token is found before token.
var table = map[Kind]string{
	Password: `password passwd pass_word pass_phrase pass_code pwd pswd psw pw passwort kennwort senha contrasena wachtwoord
		master_auth mot_de_passe passord 密码 密碼 パスワード 비밀번호 пароль Пароль ПАРОЛЬ contraseña hasło lösenord` +
		each(`db user admin root store key require smtp mail ftp ssh login mysql pg redis sudo become new old ldap bind`, "pass") +
		each(`root bind db user admin`, "pw"),
	Secret: `pass secret token credential credentials creds psk jwt bearer basic_auth mnemonic seed_phrase recovery_phrase
		access_key_secret secret_key_base community_string client_key_data` +
		each(`api access secret private priv signing encryption decryption master license licence auth authentication client app
			application account shared subscription hmac consumer admin service security crypto cipher aes jwt unseal recovery
			deploy write integration functions storage pre_shared webhook developer role privacy`, "key") +
		each(`access auth api refresh session bearer id csrf xsrf oauth security private secret admin root bot service app user
			deploy reset verification personal registration`, "token") +
		each(`recovery backup`, "code") + each(`recovery backup`, "codes"),
	Secrets:  `passwords secrets tokens` + each(`api access secret private signing encryption unseal`, "keys"),
	Token:    `auth php_sessid jsessionid connect_sid secret_id snmp_community ro_community rw_community`,
	Random:   `code_verifier client_assertion saml_response salt pepper` + each(`auth authorization`, "code"),
	VagueKey: `key`,
	// These mostly label a thing, but some services do hand out credentials under them.
	BareKey: each(`primary user session device tenant project customer order product event instance`, "key") +
		each(`client request creation caller`, "token"),
	PIN: `pin pin_code otp totp hotp cvv cvc` + each(`otp totp mfa sms verification onetime`, "code"),

	Authorization: `authorization authorisation`,
	Cookies:       `cookie cookies`,
	SetCookie:     `set_cookie`,

	Unknown: each(`page next continuation pagination cancellation cancel sync resume idempotency lock fencing window activity
			unexpected unknown eos bos pad unk sep cls mask stop first last per start end expected illegal unrecognized design
			cursor skip delta marker elevated linked change sequence forward backward paging public_key task correlation`, "token") +
		each(`max min total input output prompt completion cached reasoning new num`, "tokens") +
		each(`existing pull tls`, "secret") + each(`pull`, "secrets") + each(`amz goog`, "credential") + each(`allow with`, "credentials") +
		each(`proxy fastcgi uwsgi grpc render first second test compiler shadow`, "pass") +
		each(`public pub host cache foreign partition sort range hash row shard routing idempotency object s bucket file
			group lock message dedup dedupe unique index websocket trace job task queue redis entity record site publishable gpg
			kms restore lookup map tag label config item resource aggregation correlation shared_library issue registry
			type incident alert by`, "key") +
		` gpio_pin cpu_pin old_pwd key_values`,

	Username: `user user_name user_id login login_name login_id logname ruser account_name user_principal_name principal
		nickname screen_name`,
	AccountNumber: `account account_number account_no account_num acct acct_no acct_num acct_number routing_number sort_code policy_number`,
	AccountID: `account_id acct_id customer_id customer_number member_id member_number patient_id subscriber_id employee_id
		employee_number`,
	SSN:   `ssn social_security_number`,
	Phone: `phone phone_number phone_no telephone telephone_number mobile mobile_number cell_phone msisdn fax tel`,
	PersonName: `surname card_holder card_holder_name` +
		each(`first last full given family middle maiden real customer patient holder`, "name"),
	BirthDate: `dob date_of_birth birth_date birthday`,
	PostalAddress: `street address_line postal_code post_code zip_code` +
		each(`street home billing shipping postal mailing`, "address"),
	NationalID: `passport passport_number passport_no national_id tax_id tax_number drivers_license driver_license
		drivers_license_number nino aadhaar`,
	DeviceID: `imei imsi iccid idfa advertising_id`,
	ClientIP: `client remote source forwarded forwarded_for real_ip connecting_ip user_ip rhost source_ip source_address source_ip_address
		caller_ip caller_ip_address` + each(`client remote`, "ip") + each(`client remote`, "addr") + each(`client remote`, "address") +
		each(`client remote`, "ip_address") + each(`client remote`, "host"),
}

// glued names also count at the end of a longer word, as in PGPASSWORD.
var glued = strings.Fields("password passwd passphrase pwd secret token apikey accesskey secretkey privatekey username")

// roles are those that a name has by its last word.
var roles = map[Role]string{
	Naming: `name key field path loc location param parameter property attribute header label variable var option setting column
		id type kind pointer keys names fields resource`,
	// After a credential's name, the words of these two still mean the credential, as in password_hash.
	Value: `value values val input string plain plaintext old new current previous before after actual given received`,
	Holding: `str data text clear raw base b hex pem json encoded enc encrypted hash confirm confirmation repeat again retype from to
		default prod production dev staging live primary secondary header content bytes code`,
	Describing: `type types kind file files filename path dir directory name names id ids uid uuid ref reference arn url uri
		endpoint host server expiry expires expire expiration expired exp time at date policy required enabled disabled
		provider source store manager version format algorithm alg method mode scheme prefix suffix field param label hint prompt
		stdin env var variable status state error errors err reason usage used index idx offset position namespace mount volume
		hashed fingerprint digest checksum sha commit revision thumbprint accessor issuer audience scope scopes strength regex pattern changed
		updated created reset rotation cache bucket service filter handler controller validator encoder factory class go java py js
		ts rb rs c cc cpp php cs kt yaml yml txt log conf crt csr pub helper location selector authentication request response agent
		message messages msg description title summary detail details metadata labels annotations result outcome action timestamp
		identifier subject iss sub aud jti kid email owner driver backend storage strategy encoding check debug environment
		enable disable schema properties placeholder rule rules domain category`,
	Counting: `port ports pgport timeout ttl size count counts limit max min maximum minimum workers threads replicas retries attempts
		interval delay duration period age expiry expires expiration lifetime length len seconds secs ms millis minutes hours days
		bytes connections concurrency rate threshold version level rounds cost capacity percent total`,
	Identifying: `user username login database db dbname pguser pgdatabase tenant schema namespace realm org organization region
		bucket host hostname name role project account queue topic cluster group`,
}

// asking words open the name of a flag or a count, as in has_password.
const asking = "has is use uses no num max min total need needs require requires show hide mask ask enable disable allow skip automount"

// inAnyLog are words that would stop the prefilter on many a line. Another word of a name makes a better keyword.
const inAnyLog = "code connect response client session address date first last name number full real home post"

// each puts one word after each of some others.
func each(firsts, last string) (names string) {
	for first := range strings.FieldsSeq(firsts) {
		names += " " + first + "_" + last
	}
	return names
}
