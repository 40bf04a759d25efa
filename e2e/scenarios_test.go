package e2e

import "testing"

// A scenario gets a pipeline that has not started, once for each of its places.
type scenario struct {
	name   string
	places []place
	needs  string // why the stand-in will not do
	run    func(t *testing.T, p *pipeline, where place)
}

var (
	filterOnly      = []place{asFilter}
	outputOnly      = []place{asOutput}
	filterAndOutput = []place{asFilter, asOutput}
	eachKind        = []place{asFilter, asInputProcessor, asOutput}
	// The host has no dry run for these.
	uncheckedPlaces = []place{asInputProcessor, asThreadedProcessor, asOutputProcessor, asOutput}
)

var scenarios = []scenario{
	{"redacts and annotates", everyPlace, "", redactsAndAnnotates},
	{"worked cases, twice", filterAndOutput, "", workedCases},
	{"shapes and forms", filterAndOutput, "", streamCases},
	{"a key among other lines", filterAndOutput, "", keyAmongOtherLines},
	{"a key through a reload", everyPlace, "", keyThroughAReload},
	{"a key through retries", []place{asOutputProcessor, asOutput}, "its retries", keyThroughRetries},
	{"large and deep records", filterAndOutput, "", largeAndDeepRecords},
	{"bytes that do not decode", filterOnly, "", undecodableBytes},

	{"repeated options", everyPlace, "", repeatedOptions},
	{"classic format", filterAndOutput, "its classic parser", inSyntax(classicSyntax)},
	{"command line", filterAndOutput, "its command line", inSyntax(commandLine)},
	{"unknown option", everyPlace, "", unknownOption},
	{"missing source", eachKind, "", missingSource},
	{"switched off", []place{asFilter, asInputProcessor}, "", switchedOff},
	{"dry run", filterOnly, "", dryRun},

	{"exceptions and own words", eachKind, "", exceptionsAndOwnWords},
	{"dry_run lists and rewrites nothing", eachKind, "", listsAndRewritesNothing},
	{"dry_run keeps the tag", outputOnly, "", dryRunKeepsTheTag},

	{"rotation by the kubelet", eachKind, "", kubeletRotation},
	{"old values survive a reload", everyPlace, "", oldValuesSurviveReload},
	{"old values survive a new position", filterOnly, "", oldValuesSurviveNewPosition},
	{"a bad reload keeps the old pipeline", filterOnly, "", badReloadKeepsPipeline},
	{"a reload rides out a missing source", uncheckedPlaces, "", reloadWithMissingSource},
	{"a reload with bad options ends the host", uncheckedPlaces, "", badReloadEndsHost},
	{"nothing outlives its instance", eachKind, "", nothingOutlivesItsInstance},

	{"faults are recovered after signals", filterAndOutput, "", faultsAfterSignals},
	{"daemon mode is refused", filterAndOutput, "", daemonMode},
	{"supervisor", filterOnly, "its supervisor", underSupervisor},

	{"metrics", everyPlace, "", metricsCount},
	{"gauges stay fresh when idle", eachKind, "", gaugesWhenIdle},
	{"instances have distinct names", filterOnly, "", distinctNames},
	{"labels are capped", filterOnly, "", labelsAreCapped},
	{"who leaks what", eachKind, "", whoLeaksWhat},
	{"instances share their labels", filterOnly, "", instancesShareTheirLabels},
	{"series are capped", filterOnly, "", seriesAreCapped},
	{"a secret in a tag", []place{asFilter, asInputProcessor}, "", secretInATag},
	{"log level", eachKind, "", logLevel},
	{"log file", filterOnly, "its log_file", logFile},
	{"no secret in failures", filterAndOutput, "", noSecretInFailures},

	{"to stdout", outputOnly, "", toStdout},
	{"to a closed stdout", outputOnly, "", toClosedStdout},
	{"to a rotated file", outputOnly, "", toRotatedFile},
	{"to a full disk", outputOnly, "", toFullDisk},
	{"to a peer that starts late", outputOnly, "", toLatePeer},
	{"with the user's own retry limit", outputOnly, "its retries", ownRetryLimit},
	{"host, port and tls are refused", outputOnly, "its options", hostsOwnOptions},
	{"exits beside a silent peer", outputOnly, "its grace", exitWithSilentPeer("workers 0")},
	{"exits beside a silent peer, with workers", outputOnly, "its grace", exitWithSilentPeer("workers 2")},
	{"sends plain entries and a clean tag", outputOnly, "", sendsPlainEntriesAndACleanTag},
	{"metadata reaches Fluent Bit", outputOnly, "its Forward input", metadataReachesFluentBit},
	{"with workers", outputOnly, "its workers", withWorkers},
}

// The stand-in runs even beside a real host, so that it stays true to it.
func TestScenarios(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios {
		for _, where := range s.places {
			name := s.name + "/" + string(where)
			if fluentBit != "" || s.needs != "" {
				t.Run("real/"+name, func(t *testing.T) {
					t.Parallel()
					s.run(t, newPipeline(t, realHost(t, s.needs)), where)
				})
			}
			if s.needs == "" && where != asThreadedProcessor && where != asOutputProcessor {
				t.Run("stand-in/"+name, func(t *testing.T) {
					t.Parallel()
					s.run(t, newPipeline(t, standIn(t)), where)
				})
			}
		}
	}
}
