// Package service is the kind that keeps a systemd unit running, enabled or
// masked, and sees that it has the present content of the files that it watches.
package service

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/systemd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "service", Summary: "Ensure that a systemd unit runs, and has seen its files",
		Details: []string{
			"Each of `running`, `enabled` and `masked` is ensured only if it is given. The manager is reloaded first if the unit's files have changed.",
			"The host records the content that the unit last saw of each path in `watch`. While that differs, a restart or reload is owed, " +
				"whoever changed the file, and even if the run that changed it failed.",
		},
		Usage: "NAME", Arguments: []string{"name"},
		Examples: []string{
			"ensure service nginx --running --enabled --watch /etc/nginx --on-change reload",
			"ensure service cups --running=false --masked",
			"ensure service syncthing --scope user --running",
		},
		Identity: []string{"name"}, Effects: []string{restart, reload},
	},
	New:  func() kind.Spec { return &Service{} },
	Owns: spec.Nothing, Actor: newActor,
}

const (
	running, enabled, masked = "running", "enabled", "masked"
	restart, reload          = "restart", "reload"
	// userPrefix starts the record's name for a unit of the user's manager.
	userPrefix = "user/"
)

// Service holds when the unit stands as given, and has seen what it watches.
type Service struct {
	kind.Common
	Running, Enabled, Masked *bool
	Watch                    []string
	OnChange, Scope          string
}

func (*Service) Kind() string { return "service" }

func (s *Service) Options() option.Set {
	return action.Options(&s.Common, "The unit, such as `nginx` or `backup.timer`. With no suffix it is a `.service`.", option.Set{
		{Name: running, Field: &s.Running, NoDefault: true, Doc: "Whether the unit runs. Left out, it is neither started nor stopped."},
		{Name: enabled, Field: &s.Enabled, NoDefault: true, Doc: "Whether the unit starts at boot. Left out, that stays as it is."},
		{Name: masked, Field: &s.Masked, NoDefault: true, Doc: "Whether every start of the unit is refused. Left out, that stays as it is."},
		{Name: "watch", Field: &s.Watch, Doc: "Files or folders whose present content the running unit must have seen."},
		{Name: "on_change", Choices: []string{restart, reload}, Field: &s.OnChange, Doc: "What a change in `watch` calls for: `restart` (the default) or `reload`."},
		{Name: "scope", Choices: []string{"system", "user"}, Field: &s.Scope, Doc: "Whose manager has the unit: `system` (the default) or `user`."},
	})
}

var unitName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w:.\\-]+(@[\w:.\\@-]+)?\.[a-z]+$`) })

// isUnitName refuses the paths and patterns that systemctl would also take.
func isUnitName(name string) bool { return unitName().MatchString(name) }

// Check reports a name that is not one unit's, and wishes that cannot all hold.
func (s *Service) Check() error {
	errs := []error{action.CheckPaths("watch", s.Watch...)}
	fail := func(name string, advice option.Advice) { errs = append(errs, &option.Error{Option: name, Err: advice}) }
	if !isUnitName(s.unit()) {
		errs = append(errs, option.Errorf("name", "expected one unit, such as nginx, backup.timer or getty@tty1, not %q", s.Path))
	}
	isTrue := func(b *bool) bool { return b != nil && *b }
	if isTrue(s.Masked) && (isTrue(s.Running) || isTrue(s.Enabled)) {
		fail(masked, "a masked unit cannot be started, so this rules out {running} and {enabled}")
	}
	if s.OnChange != "" && s.Watch == nil {
		fail("on_change", "needs {watch}")
	}
	if s.Wanted() && s.Running == nil && s.Enabled == nil && s.Masked == nil && s.Watch == nil {
		errs = append(errs, option.Advice("nothing is asked of the unit; give {running}, {enabled}, {masked} or {watch}"))
	}
	return errors.Join(errs...)
}

func (s *Service) unit() string {
	types := []string{".service", ".socket", ".timer", ".path", ".target", ".mount", ".automount", ".swap", ".slice", ".scope", ".device"}
	if slices.Contains(types, path.Ext(s.Path)) {
		return s.Path
	}
	return s.Path + ".service"
}

func (s *Service) recordName() string {
	if s.Scope == "user" {
		return userPrefix + s.unit()
	}
	return s.unit()
}

// locate reads a record's name.
func locate(name string) (systemd.Manager, string) {
	unit, isUsers := strings.CutPrefix(name, userPrefix)
	return systemd.Manager{User: isUsers}, unit
}

func (*actor) Want(given kind.Spec) (name string, claim action.Claim, err error) {
	s := given.(*Service)
	for name, wish := range map[string]*bool{running: s.Running, enabled: s.Enabled, masked: s.Masked} {
		if wish != nil {
			action.Set(&claim.Wants, name, strconv.FormatBool(*wish))
		}
	}
	claim.Watch, err = action.Watching("", s.Watch, cmp.Or(s.OnChange, restart))
	return s.recordName(), claim, err
}
