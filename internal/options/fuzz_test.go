package options_test

import (
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/options"
)

func FuzzParse(f *testing.F) {
	const secret = "Zr8Kq2Vn5Xw1"
	f.Add("to forward+tls://[::1]:9\nto_ca_file SECRET\nrefresh_interval 1.5d\nkeep_old_values 30\ncache_size 7")
	f.Add("metrics_by $pod['name'], team=$a['x,y'], $['SECRET']\nskip_fields $b['it''],s'],$c\ndry_run on")
	f.Add("to forward://user:SECRET@host\n")
	f.Add("SECRET x")
	labelName := regexp.MustCompile(`^[A-Za-z]\w*$`)
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := parse(options.Output, strings.Split(strings.ReplaceAll(text, "SECRET", secret), "\n")...)
		if err != nil {
			require.NotContains(t, strings.ToLower(err.Error()), strings.ToLower(secret))
		} else {
			require.Positive(t, settings.CacheSize)
			require.GreaterOrEqual(t, int64(min(settings.RefreshInterval, settings.KeepOldValues)), int64(0))
			seen := map[string]bool{"name": true, "label": true}
			for _, label := range settings.MetricsBy {
				require.Regexp(t, labelName, label.Name)
				require.False(t, seen[label.Name], label.Name)
				seen[label.Name] = true
			}
			if settings.To.Kind == options.ToForward || settings.To.Kind == options.ToForwardTLS {
				host, _, err := net.SplitHostPort(settings.To.Address)
				require.NoError(t, err)
				require.NotEmpty(t, host)
			}
		}

		accessor := "$a['" + strings.ReplaceAll(text, "'", "''") + "']"
		settings, err = parse(options.Filter, "skip_fields "+accessor+", "+accessor)
		require.NoError(t, err)
		require.Equal(t, []string{accessor, accessor}, settings.SkipFields)
	})
}
