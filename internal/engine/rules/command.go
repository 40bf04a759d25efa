package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// command is a program that takes a password among its arguments, and does not say so.
type command struct {
	keywords string // each is the start of a program's name, or of a subcommand's
	programs string // for a subcommand, the words that may come before it
	find     func(commandLine)
}

var commands = []command{
	{"curl", "", afterUser("-u --user -U --proxy-user", ':')},
	{"smbclient rpcclient", "", afterUser("-U --user", '%')},
	{"lftp", "", afterUser("-u", ',')},
	{"mysql mariadb", "", attachedTo("-p")},
	{"xfreerdp wlfreerdp", "", attachedTo("/p:")},
	{"sshpass mongo cqlsh twine psexec", "", afterFlags("-p")},
	{"login", "docker podman buildah skopeo nerdctl crane oras registry az oc cf", afterFlags("-p")},
	{"redis-cli valkey-cli", "", afterFlags("-a")},
	{"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", "", afterFlags("-w")},
	{"sqlcmd ipmitool mosquitto_ unzip", "", afterFlags("-P")}, //nolint:misspell // the broker's name
	{"snmpwalk snmpget snmpbulk snmpset", "", afterFlags("-c -A -X")},
	{"sqlplus expdp impdp", "", oracleLogon},
	{"htpasswd", "", batchPassword},
	{"add_user change_password", "rabbitmqctl", operand(2)},
	{"login", "vault bao", loneToken},
	{"-securestring", "convertto", plainText},
	{"echo printf", "", pipedPassword},
}

func commandTriggers() (triggers []trigger) {
	for _, c := range commands {
		programs := strings.Fields(c.programs)
		triggers = append(triggers, trigger{
			keywords: c.keywords, serves: []builtinID{assignment},
			inAnyFrame: func(text []byte, start, end int) bool {
				if !hasArguments(text, programEnd(text, end)) {
					return true
				}
				return len(programs) > 0 && programBefore(text, start, programs) < 0 && !escapedBefore(text, start)
			},
			find: func(s *search, start, end int) {
				if len(programs) > 0 {
					start = programBefore(s.Text, start, programs)
				}
				if start >= 0 && !ascii.Alnum.At(s.Text, start-1) && end >= s.passed.command {
					c.find(s.commandAfter(start, programEnd(s.Text, end)))
				}
			},
		})
	}
	return triggers
}

func programEnd(text []byte, end int) int {
	if end = ascii.Lower.Skip(text, end, 8); ascii.HasFold(text, end, ".exe") {
		end += len(".exe")
	}
	return end
}

var betweenArguments = ascii.Quote.With(", ")

// programBefore returns the start of the one of the programs that comes before a subcommand, or -1.
func programBefore(text []byte, at int, programs []string) int {
	end := betweenArguments.SkipBack(text, at, 4)
	for _, program := range programs {
		if ascii.HasFold(text, end-len(program), program) {
			return end - len(program)
		}
	}
	return -1
}

// eachFlagValue visits what each of the flags is given. Only if spaced may that be the next argument.
func (c commandLine) eachFlagValue(flags []string, spaced bool, visit func(value Span)) {
	awaited := false // the argument before was a flag alone
	for argument := range c.arguments(maxCommandLine) {
		at, isValue := argument.Start, awaited
		awaited = false
		if i := slices.IndexFunc(flags, func(flag string) bool { return ascii.Has(c.Text, at, flag) }); i >= 0 {
			c.passed.command, at = at, at+len(flags[i])
			if at >= argument.End {
				awaited = spaced
				continue
			}
			if isValue = true; c.Text[at] == '=' {
				at++
			}
		}
		if isValue && ascii.Byte(c.Text, at) != '-' {
			visit(c.value(argument, at))
		}
		if c.startsAnew(argument) {
			return
		}
	}
}

func afterFlags(flags string) func(commandLine) { return flagValues(flags, true) }

// attachedTo is for -psecret alone: after a space comes something else.
func attachedTo(flags string) func(commandLine) { return flagValues(flags, false) }

func flagValues(flags string, spaced bool) func(commandLine) {
	list := strings.Fields(flags)
	return func(c commandLine) {
		left := len(list) // a further -p is that of the command which sshpass runs
		c.eachFlagValue(list, spaced, func(value Span) {
			if left--; left >= 0 {
				c.password(value)
			}
		})
	}
}

// afterUser is for -u user:secret.
func afterUser(flags string, separator byte) func(commandLine) {
	list := strings.Fields(flags)
	return func(c commandLine) {
		c.eachFlagValue(list, true, func(value Span) {
			at := value.Start
			for at < value.End && (c.Text[at] != separator || c.StartsOpaque(at)) {
				at = c.Next(at)
			}
			switch start := at + 1; {
			case at >= value.End:
			case c.opensQuote(start) && !c.isEncodedByte(start, c.wrap) && !c.isList: // user:'secret'
				c.password(c.value(value, start))
			case start < value.End:
				c.password(Span{Start: start, End: value.End})
			default: // an API key with no password
				c.password(Span{Start: value.Start, End: start - 1})
			}
		})
	}
}

func (c commandLine) password(value Span) {
	// docker run --name mysql -p3306:3306 publishes a port.
	if word := c.at(value); !isNonValue(word) && (!isMeasure(word) || bytes.IndexByte(word, ':') < 0) {
		c.report(assignment, value.Start, value.End)
	}
}

// operand is for a password that is the last of so many operands.
func operand(place int) func(commandLine) {
	return func(c commandLine) {
		if values, count := c.operands(); place > 0 && count >= place {
			c.password(values[place-1])
		}
	}
}

// loneToken is for vault login TOKEN.
func loneToken(c commandLine) {
	if values, count := c.operands(); count > 0 && looksLikeToken(c.at(values[0])) && !startsPair(c.Text, values[0].Start) {
		c.password(values[0])
	}
}

// batchPassword is for htpasswd -b FILE USER PASSWORD, which with -n has no file.
func batchPassword(c commandLine) {
	place, isBatch := 3, false
	for flag := range c.flags() {
		isBatch = isBatch || bytes.IndexByte(flag, 'b') > 0
		place += bytes.Count(flag, []byte("C")) - bytes.Count(flag, []byte("n")) // -C takes a cost
	}
	if isBatch {
		operand(place)(c)
	}
}

// plainText is for PowerShell's ConvertTo-SecureString "secret" -AsPlainText.
func plainText(c commandLine) {
	for flag := range c.flags() {
		if ascii.HasFold(flag, 0, "-asplain") {
			if values, count := c.operands(); count > 0 && ascii.Byte(c.Text, values[0].Start) != '$' {
				c.password(values[0])
			}
			return
		}
	}
}

// oracleLogon is for sqlplus user/secret@service.
func oracleLogon(c commandLine) {
	values, count := c.operands()
	if count == 0 {
		return
	}
	logon := values[0]
	if n := bytes.LastIndexByte(c.at(logon), '@'); n >= 0 {
		logon.End = logon.Start + n
	}
	if slash := c.Skip(userName, logon.Start); slash > logon.Start && slash < logon.End && c.Text[slash] == '/' {
		c.password(Span{Start: slash + 1, End: logon.End})
	}
}

// passwordReaders are the commands and flags that take a password from a pipe.
var passwordReaders = []string{"sudo -S", "-password-stdin", "passwd --stdin", "--with-token"}

// pipedPassword is for echo secret | sudo -S.
func pipedPassword(c commandLine) {
	values, count := c.operands()
	if count == 0 || c.isList {
		return
	}
	value := values[count-1]
	pipe := betweenArguments.Skip(c.Text, value.End, 4)
	if ascii.Byte(c.Text, pipe) != '|' {
		return
	}
	reader := c.Text[pipe:min(len(c.Text), pipe+128)]
	reader, _, _ = bytes.Cut(reader, []byte("\n"))
	reader, _, _ = bytes.Cut(reader, []byte("&&"))
	runs := func(name string) bool { return bytes.Contains(reader, []byte(name)) }
	switch {
	case runs("chpasswd"): // user:secret
		if colon := c.Skip(userName, value.Start); colon < value.End && c.Text[colon] == ':' {
			c.password(Span{Start: colon + 1, End: value.End})
		}
	case slices.ContainsFunc(passwordReaders, runs):
		c.password(value)
	}
}
