package rules

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/label"
)

// command is a program that takes a password among its arguments, and does not say so.
type command struct {
	programs string // each is the start of a program's name
	// subcommand, if set, must be among the first two arguments. What follows it is searched.
	subcommand string
	find       func(*commandLine)
}

var commands = []command{
	{"curl etcdctl", "", afterUser("-u --user -U --proxy-user", ':')},
	{"smbclient rpcclient", "", afterUser("-U --user", '%')},
	{"lftp", "", afterUser("-u", ',')},
	{"mysql mariadb", "", attachedTo("-p")},
	{"xfreerdp wlfreerdp", "", attachedTo("/p:")},
	{"sshpass mongo cqlsh twine psexec", "", afterFlags("-p")},
	{"docker podman buildah skopeo nerdctl crane oras helm az oc cf", "login", afterFlags("-p")},
	{"redis-cli valkey-cli", "", afterFlags("-a")},
	{"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", "", afterFlags("-w")},
	{"ldappasswd", "", afterFlags("-w -s -a")},
	{"ssh-keygen", "", afterFlags("-N -P")},
	{"kubectl oc", "secret", afterUser("--from-literal", '=')},
	{"az", "secret", afterFlags("--value")},
	{"sqlcmd ipmitool mosquitto_ unzip zip", "", afterFlags("-P")}, //nolint:misspell // the broker's name
	{"snmpwalk snmpget snmpbulk snmpset", "", afterFlags("-c -A -X")},
	{"gh", "secret", afterFlags("-b --body")},
	{"openssl", "", openSSL},
	{"sqlplus expdp impdp", "", oracleLogon},
	{"htpasswd", "", batchPassword},
	{"rabbitmqctl", "add_user", operand(2)},
	{"rabbitmqctl", "change_password", operand(2)},
	{"vault bao", "login", loneToken},
	{"convertto-securestring", "", plainText},
	{"echo printf", "", pipedPassword},
}

// commandsByInitial has a row for each program.
var commandsByInitial = func() (rows [256][]command) {
	for _, c := range commands {
		for program := range strings.FieldsSeq(c.programs) {
			c.programs = program
			rows[program[0]] = append(rows[program[0]], c)
		}
	}
	return rows
}()

// commandsNamed yields the commands whose program a text names, with or without its folder.
func commandsNamed(text []byte) iter.Seq[command] {
	return func(yield func(command) bool) {
		start := names.Bytes.SkipBack(text, len(text), names.MaxLength)
		if start == len(text) || start > 0 && text[start-1] != '/' && text[start-1] != '\\' {
			return
		}
		for _, c := range commandsByInitial[ascii.Fold(text[start])] {
			if ascii.HasFold(text, start, c.programs) && programEnd(text, start+len(c.programs)) == len(text) && !yield(c) {
				return
			}
		}
	}
}

// programEnd allows for the rest of mongodump and psexec.exe.
func programEnd(text []byte, end int) int {
	if end = ascii.Lower.Skip(text, end, 8); ascii.HasFold(text, end, ".exe") {
		end += len(".exe")
	}
	return end
}

// commandTriggers look for subcommands where there are any, since az and oc would make poor keywords.
func commandTriggers() (triggers []trigger) {
	var programs, subcommands []string
	for _, c := range commands {
		if c.subcommand == "" {
			programs = append(programs, c.programs)
		} else if !slices.Contains(subcommands, c.subcommand) {
			subcommands = append(subcommands, c.subcommand)
		}
	}
	return []trigger{
		{keywords: strings.Join(programs, " "), serves: []builtinID{assignment}, guard: mayHaveArguments, find: (*search).command},
		{keywords: strings.Join(subcommands, " "), serves: []builtinID{assignment}, guard: mayBeSubcommand, find: (*search).subcommand},
	}
}

// mayHaveArguments is false of libcurl and curl/8.5. A name that ends its text may be an element of a list.
func mayHaveArguments(text []byte, start, end int) (read Span, ok bool) {
	end = programEnd(text, end)
	return Span{Start: start, End: end}, !ascii.Alnum.At(text, start-1) && (end == len(text) || endsWord[text[end]])
}

func mayBeSubcommand(text []byte, start, end int) (read Span, ok bool) {
	before := ascii.Byte(text, start-1)
	return Span{Start: start, End: end}, (start == 0 || before == ' ' || ascii.Quote[before]) && (end == len(text) || endsWord[text[end]])
}

func (s *search) command(start, end int) {
	program := Span{Start: start, End: programEnd(s.Text, end)}
	if ascii.Quote.At(s.Text, program.End) {
		s.readsDump = true
	}
	for c := range commandsNamed(s.at(program)) {
		line := s.readArguments(program)
		s.reportParts(assignment, line, line.run(c))
	}
}

func (s *search) subcommand(start, _ int) {
	if ascii.Quote.At(s.Text, start-1) {
		s.readsDump = true
	}
	for range 2 { // helm registry login
		word := wordBefore(s.Text, start)
		s.command(word.Start, word.End)
		start = word.Start
	}
}

// run returns the passwords of a command.
func (c *commandLine) run(cmd command) []part {
	all, skipped := c.args, 0
	if cmd.subcommand != "" {
		skipped = 1 + slices.IndexFunc(all[:min(len(all), 2)], func(a argument) bool { return string(a.text) == cmd.subcommand })
		if skipped == 0 {
			return nil
		}
	}
	c.args = all[skipped:]
	cmd.find(c)
	c.args = all
	for i := range c.found {
		c.found[i].argument += skipped
	}
	return c.found
}

// eachFlagValue visits what each of the flags is given. Only if spaced may that be the next argument.
func (c *commandLine) eachFlagValue(flags []string, spaced bool, visit func(value part)) {
	for i, a := range c.args {
		f := slices.IndexFunc(flags, func(flag string) bool { return ascii.Has(a.text, 0, flag) })
		if f < 0 {
			continue
		}
		value, from := i, len(flags[f])
		if from == len(a.text) {
			if value, from = i+1, 0; !spaced || value == len(c.args) {
				continue
			}
		} else if a.text[from] == '=' {
			from++
		}
		if ascii.Byte(c.args[value].text, from) != '-' {
			visit(c.rest(value, from))
		}
	}
}

func afterFlags(flags string) func(*commandLine) { return flagValues(flags, true) }

// attachedTo is for -psecret alone: after a space comes something else.
func attachedTo(flags string) func(*commandLine) { return flagValues(flags, false) }

func flagValues(flags string, spaced bool) func(*commandLine) {
	list := strings.Fields(flags)
	return func(c *commandLine) {
		left := len(list) // a further -p is that of the command which sshpass runs
		c.eachFlagValue(list, spaced, func(value part) {
			if left--; left >= 0 {
				c.password(value)
			}
		})
	}
}

// afterUser is for -u user:secret.
func afterUser(flags string, separator byte) func(*commandLine) {
	list := strings.Fields(flags)
	return func(c *commandLine) {
		c.eachFlagValue(list, true, func(value part) { c.passwordAfter(separator, value) })
	}
}

func (c *commandLine) passwordAfter(separator byte, value part) {
	text, at := c.args[value.argument].text, value.Start
	for at < value.End && text[at] != separator {
		at = max(at+1, label.End(text, at))
	}
	switch {
	case at >= value.End:
	case at+1 == value.End: // an API key with no password
		value.End = at
		c.password(value)
	case value.End == len(text):
		c.password(c.rest(value.argument, at+1))
	default:
		value.Start = at + 1
		c.password(value)
	}
}

func (c *commandLine) password(value part) {
	// docker run --name mysql -p3306:3306 publishes a port.
	if word := c.text(value); !isNonValue(word) && (!isMeasure(word) || bytes.IndexByte(word, ':') < 0) {
		c.found = append(c.found, value)
	}
}

// operand is for a password that is the last of so many operands.
func operand(place int) func(*commandLine) {
	return func(c *commandLine) {
		if values, count := c.operands(); place > 0 && count >= place {
			c.password(values[place-1])
		}
	}
}

// loneToken is for vault login TOKEN.
func loneToken(c *commandLine) {
	if values, count := c.operands(); count > 0 && looksLikeToken(c.text(values[0])) && !startsPair(c.text(values[0]), 0) {
		c.password(values[0])
	}
}

// openSSL is for -k secret, -K key, and the pass:secret that several flags take.
func openSSL(c *commandLine) {
	for i, a := range c.args {
		if ascii.Has(a.text, 0, "pass:") {
			c.password(c.rest(i, len("pass:")))
		} else if i > 0 && bytes.EqualFold(c.args[i-1].text, []byte("-k")) {
			c.password(c.rest(i, 0))
		}
	}
}

// batchPassword is for htpasswd -b FILE USER PASSWORD, which with -n has no file.
func batchPassword(c *commandLine) {
	place, isBatch := 3, false
	for _, a := range c.args[:min(len(c.args), shortCommand)] {
		if ascii.Byte(a.text, 0) == '-' {
			isBatch = isBatch || bytes.IndexByte(a.text, 'b') > 0
			place += bytes.Count(a.text, []byte("C")) - bytes.Count(a.text, []byte("n")) // -C takes a cost
		}
	}
	if isBatch {
		operand(place)(c)
	}
}

// plainText is for PowerShell's ConvertTo-SecureString "secret" -AsPlainText.
func plainText(c *commandLine) {
	isPlain := slices.ContainsFunc(c.args, func(a argument) bool { return ascii.HasFold(a.text, 0, "-asplain") })
	if values, count := c.operands(); isPlain && count > 0 && ascii.Byte(c.text(values[0]), 0) != '$' {
		c.password(values[0])
	}
}

// oracleLogon is for sqlplus user/secret@service.
func oracleLogon(c *commandLine) {
	values, count := c.operands()
	if count == 0 {
		return
	}
	logon := values[0]
	if n := bytes.LastIndexByte(c.text(logon), '@'); n >= 0 {
		logon.End = logon.Start + n
	}
	if slash := bytes.IndexByte(c.text(logon), '/'); slash > 0 && logon.Start+slash+1 < logon.End {
		c.passwordAfter('/', logon)
	}
}

// passwordReaders are the flags with which a program takes a password from a pipe.
var passwordReaders = ascii.WordsOf("--password-stdin --stdin --with-token")

// pipedPassword is for echo secret | sudo -S.
func pipedPassword(c *commandLine) {
	values, count := c.operands()
	for i, a := range c.piped {
		switch {
		case count == 0:
		case bytes.HasSuffix(a.text, []byte("chpasswd")): // user:secret
			c.passwordAfter(':', values[count-1])
		case passwordReaders.Has(a.text) || i == 2 && string(a.text) == "-S" && string(c.piped[1].text) == "sudo":
			c.password(values[count-1])
		}
	}
}
