package manifest_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func TestRecordFormat(t *testing.T) {
	s := newSite(t)
	s.apply(deployment("", ""))
	s.wantField(recordPath, "data.version", "1")
	format := s.expand(`^\[\n{"group":"apps","kind":"Deployment","namespace":"NS","name":"web","version":"v1","resource_version":"\d+","digest":"[\w-]{22}","fields":"([\w-]{6})+"}\n]\n$`)
	if members := fmt.Sprint(s.get(recordPath, "data", "members")); !regexp.MustCompile(format).MatchString(members) {
		t.Errorf("members is %s", members)
	}
}

func TestDigestCannotBeComputedFromTheManifest(t *testing.T) {
	s := newSite(t)
	digest := func() string {
		s.apply(secret("stringData: {pin: '1234'}"))
		defer s.delete()
		_, digest, _ := strings.Cut(fmt.Sprint(s.get(recordPath, "data", "members")), "digest")
		return digest
	}
	if first, second := digest(), digest(); first == second {
		t.Errorf("two Secrets with one value have one digest, %s", first)
	}
}

func TestNewerOrDamagedRecordIsLeftAlone(t *testing.T) {
	for data, want := range map[string]string{
		`version: "2", members: "[]"`:   "has version 2, and this release reads version 1",
		`version: "1", members: "[{"`:   "damaged",
		`version: "1", members: "[{}]"`: "member 1",
		`something: else`:               "not the record of a set",
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			s.create(configMaps, configMap("ensure-set-NS", data))
			s.applyFails(configMap("a", ""), "ConfigMap/NS/ensure-set-NS", want)
			_, err := s.cluster.Delete(t.Context(), s.options)
			s.wantError(err, want)
			s.wantNoWrites()
		})
	}
}

func TestOverlappingRunsLoseNoMember(t *testing.T) {
	s := newSite(t)
	slow := s.set(configMap("slow", ""))
	slow.Progress = func(progress manifest.Progress) {
		if progress.Done == 1 {
			_, err := s.tryApply(configMap("slow", ""), configMap("quick", ""))
			s.must(err)
		}
	}
	_, err := s.cluster.Apply(t.Context(), slow)
	s.wantError(err, "another run changed the set NS/NS")
	s.wantMembers("ConfigMap/NS/quick", "ConfigMap/NS/slow")
}

func TestSetTooLargeForItsRecordIsRefused(t *testing.T) {
	s := newSite(t)
	documents := make([]string, 3000)
	for i := range documents {
		documents[i] = configMap(fmt.Sprint(strings.Repeat("a", 240), i), "")
	}
	_, err := s.tryApply(documents...)
	s.wantError(err, "3000 objects are too many")
	s.wantNoWrites()
}

func TestOnlyAnotherRunIsCalledOne(t *testing.T) {
	s := newSite(t)
	var conflicts atomic.Int32
	s.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPost && conflicts.Add(1) < 3 {
			status(http.StatusConflict, "Conflict", `Operation cannot be fulfilled on resourcequotas \"all\"`)(w)
			return
		}
		if r.Method == http.MethodPut && conflicts.Add(1) < 6 {
			s.edit(recordPath, fmt.Sprintf(`{"metadata": {"annotations": {"seen": "%d"}}}`, conflicts.Load()))
		}
		server.ServeHTTP(w, r)
	})
	s.want(s.apply(configMap("a", "")), "created ConfigMap/NS/a")
	s.wantField(recordPath, "metadata.annotations.seen", "5")
}
