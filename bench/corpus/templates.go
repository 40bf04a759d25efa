package corpus

// The templates are model-written. Their weights give each kind the traits that were measured on real logs.

var systemLines = []template{
	{26, `${stamp} ${INFO|INFO|WARN} ${service}.${class}: ${message}`},
	{12, `${num6} ${num6} ${num3} INFO store.${class}: copied segment seg_${num19} of ${num8} bytes to /${ip}:${num5}`},
	{8, `Mar ${num2} 04:${num2}:${num2} gate sshd[${num5}]: ${Disconnected from|Connection reset by|Unable to negotiate with} ${ip} port ${num5}${ [preauth]|}`},
	{7, `Mar ${num2} 11:${num2}:${num2} gate login[${num5}]: pam_unix(login:auth): ${authentication error|account expired|session ended}; uid=0 tty=pts/${num1} rhost=${ip} user=${user}`},
	{3, `Mar ${num2} 17:${num2}:${num2} gate sshd[${num5}]: Refused password for ${user} from ${ip} port ${num5}`},
	{12, `${stamp} ${num5} INFO compute.${api|tasks}.server [req-${uuid} ${hex32} ${hex32}] ${ip} "GET /v3/${hex32}/${noun}s" status: 200 len: ${num4} time: 0.${num7}`},
	{12, `03-${num2} 09:${num2}:${num2}.${num3}  ${num4}  ${num4} D ${PowerController|WindowAnimator|TaskStack}: ${updateDisplayBrightnessLocked|setVisibility|onLayout} flags=0x${hex4}, mask=${hex8}, shown=${true|false}`},
	{10, `${stamp}, Info      Setup    Read the state of Update_for_Component${num7}~${hex16}~amd64~~10.0.${num1}.${num2}, result: ${num3}`},
	{1, `${stamp}, Info      Setup    Loaded Servicing\${noun}.dll`},
	{9, `[${stamp}] [${notice|error}] worker ${num4} of ${service}.conf moved to slot ${num1}`},
}

var clusterLines = []template{
	{30, `ts=${stamp} caller=${noun}.go:${num3} level=info component=${service} msg="${watching|closed|skipping} a file" path=/var/log/pods/shop_${pod}_${uuid}/${service}/0.log`},
	{22, `I0${num3} 08:${num2}:${num2}.${num6}       1 ${noun}s.go:${num3}] "Pod stays where it is" pod="shop/${pod}" node="nodes-general-${hex8}-${user}" reasons="[it belongs to a DaemonSet, its priority is above the limit, it mounts a local disk]"`},
	{16, `{"level":"${debug|info}","time":"${stamp}","msg":"${request served|probe answered|cache was refilled} for ${service}","peer":"${ip}:${num5}","route":"/${noun}s","code":200,"elapsed":${num8}}`},
	{16, `${stamp} [DEBUG][${num6}] dataplane/${noun}.go ${num3}: Read a chain family=0x4 chain="SVC-${hex8}" table="${nat|filter}" rules=${num2}`},
	{10, `level=warn ts=${stamp} caller=${noun}.go:${num3} tenant=${num4} msg="query was slow" query="{app=\"${service}\", zone=\"${user}\"}" took=${num3}ms`},
	{2, `level=error ts=${stamp} msg="sync failed" err="${noun} \"${pod}\" is gone\n" key="shop/${pod}"`},
	{1, `level=info ts=${stamp} msg="renewing the token for ${service}" group=${api|batch}`},
}

var webLines = []template{
	{56, `${ip} - - [${num2}/Mar/2026:14:${num2}:${num2} +0000] "GET /${talks|static}/${service}-${noun}-${num4}/images/${user}.${png|css|js} HTTP/1.1" 200 ${num5} "https://www.example.com/${|articles/running-it-yourself/}${noun}s/" "${agent}"`},
	{33, `${ip} - - [${num2}/Mar/2026:03:${num2}:${num2} +0000] "GET /${favicon.ico|feed.xml|articles/keeping-disks-quiet/|blog/tags/disks.html} HTTP/1.1" ${200|304|404} ${num4} "-" "${agent}"`},
	{8, `${ip} - - [${num2}/Mar/2026:21:${num2}:${num2} +0000] "GET /blog/${noun}.html?from=feed&medium=rss&title=${noun}%3A+${user} HTTP/1.1" 200 ${num5} "https://find.example.org/url?q=${noun}&n=${num1}&to=https%3A%2F%2Fexample.com" "${agent}"`},
	{3, `${ip} - - [${num2}/Mar/2026:09:${num2}:${num2} +0000] "GET /projects/${hotkeys|oauth-proxy|compass}/ HTTP/1.1" 200 ${num5} "-" "${agent}"`},
}

var agents = []string{
	`Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${num3}.0.${num4}.${num2} Safari/537.36`,
	`Mozilla/5.0 (Macintosh; Intel Mac OS X 14_${num1}) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.${num1} Safari/605.1.15`,
	`Mozilla/5.0 (X11; Linux x86_64; rv:${num3}.0) Gecko/20100101 Firefox/${num3}.0`,
	`Mozilla/5.0 (compatible; ${user}bot/2.${num1}; +https://crawler.example.net/about)`,
}

var buildLines = []template{
	{13, `${e}0m${e}90m[${num2}:${num2}:${num2}]${e}0m ${Compiling|Linking|Bundling} ${e}34m${service}/${noun}${e}39m after ${num3} ms`},
	{10, `    ${e}32m✓${e}0m ${e}90m${keeps|drops|renames} the ${noun} when ${service} ${is down|answers late|has no disk left}${e}0m`},
	{3, `Receiving objects: ${num2}% (${num3}/${num4})${e}K${cr}Receiving objects: ${num2}% (${num3}/${num4})${e}K${cr}Resolving deltas: ${num2}% (${num3}/${num4})${e}K${cr}Resolving deltas: ${num2}% (${num3}/${num4})${e}K${cr}Checking out files: ${num2}% (${num3}/${num4})${e}K${cr}Checking out files: 100%, done.${e}K`},
	{5, `${e}0Ktravis_time:end:${hex8}:start=${num19},finish=${num19},duration=${num9}${cr}${e}0K${e}33;1m${noun}${e}0m`},
	{6, `tests/test_${noun}s.py::test_${service}_${noun} ${e}32m${PASSED|PASSED|SKIPPED}${e}0m [ ${num2}%]`},
	{2, `PASS: ${service}/${noun}-${num2}.sh`},
	{10, `${Downloading|Fetched} https://mirror.example.com/pool/${service}/${noun}-${num1}.${num2}.tar.gz (${num3} kB at ${num3} kB/s)`},
	{17, `gcc -O2 -Wall -Wextra -I. -I../include -DHAVE_CONFIG_H -c src/${noun}s.c -o out/${noun}s.o${| -DNDEBUG| -fPIC -std=c11 -pthread} -MD -MP -MF .deps/${noun}s.d -fno-common -Wshadow -g`},
	{12, `${Unpacking|Setting up} lib${user}${num1} (${num1}.${num2}-${num1}) ...`},
	{12, `[INFO] ${message}`},
	{4, `├── ${user}@${num1}.${num2}.${num1}`},
	{2, `  copying C:\ci\${service}\${noun}.obj`},
	{2, `  it ${rejects a short password|lists the API versions|renews a token|sorts by key} (${num2} ms)`},
}

var cloudLines = []template{
	{14, `{"version":"1.${num1}","actor":{"kind":"Role","id":"${num12}","resource":"arn:aws:iam::${num12}:role/${service}","${accessKeyId|principal}":"${user}","context":{"issued":"${stamp}","secondFactor":"false"}},"time":"${stamp}","source":"${service}.example.com","action":"Describe${class}","region":"eu-north-1","address":"${ip}","client":"${agent}","parameters":{"${noun}Name":"${user}","limit":${num2},"tags":[{"${key|name}":"team","value":"${service}"}]},"response":null,"request":"${uuid}","event":"${uuid}","readOnly":true,"category":"Management"}`},
	{8, `{"payload":{"@type":"types.exampleapis.com/audit.Entry","authenticationInfo":{"principalEmail":"${user}@example.com"},"authorizationInfo":[{"granted":true,"permission":"${service}.${noun}s.get"}],"method":"${service}.v1.${class}.Get","metadata":{"callerIp":"${ip}","callerAgent":"${agent}"},"resource":"projects/${user}/${secrets|disks|topics}/${noun}"},"id":"${hex12}","labels":{"project":"${user}","zone":"north1-b","${apiVersion|revision}":"v1"},"time":"${stamp}","severity":"NOTICE","log":"projects/${user}/logs/audit%2F${data_access|activity}","received":"${stamp}"}`},
	{5, `{"EventTime":"${stamp}","Hostname":"${user}.corp.example.com","${Keywords|Flags}":-${num19},"EventID":${num4},"Provider":"{${uuid}}","Channel":"Security","Message":"A process was started.\r\n\r\nSubject:\r\n\tAccount:\t\t${user}\r\n\tDomain:\t\tCORP\r\n\tLogon:\t\t0x${hex6}\r\n\r\nProcess:\r\n\tId:\t0x${hex4}\r\n\tName:\tC:\\Windows\\System32\\${noun}.exe\r\n\tParent:\tC:\\Program Files\\${class}\\${service}.exe","Image":"C:\\Users\\${user}\\AppData\\Local\\${noun}.exe","Hashes":"SHA256=${hex64}","Thread":${num4},"Record":${num7},"Module":"eventlog"}`},
	{5, `{"time":"${stamp}","tenant":"${uuid}","operation":"${SignIn|TokenIssued|PasswordReset|VaultGet}","result":"Success","properties":{"user":"${user}@example.com","authMethod":"${Password|Certificate}","link":"https://portal.example.com/${noun}s?api-version=${num1}&next=%2F${service}%2F${noun}","details":"{\"device\":\"${hex8}\",\"managed\":false,\"os\":\"Linux\"}","isAccessAllowed":true,"${sessionId|correlation}":"${uuid}"}}`},
	{14, `date=${stamp} device="fw-${num2}" log="${num10}" type="traffic" level="notice" src=${ip} sport=${num5} dst=${ip} dport=443 proto=6 action="${accept|deny}" policy=${num2} rule="${uuid}" app="HTTPS" sent=${num4} received=${num5} user="${user}" ${authserver|group|zone}="${service}"`},
	{8, `CEF:0|Example|Gateway|${num1}.${num1}|${num3}|${Blocked|Allowed} request|${num1}|src=${ip} spt=${num5} suser=CORP\\${user} request=/${noun}s?id\=${num4} cs1Label=Rule cs1=${class} msg=${message}`},
	{10, `${stamp} ${service}[${num4}]: ${message}`},
}
