package service_test

import "testing"

func TestANewUnitFileAloneRestartsNothing(t *testing.T) {
	r := newRig(t)
	r.ensure(0, "started", "service app --running")
	r.Unit("app.service", r.unitText()+"# edited\n")
	r.ensure(0, "manager reloaded", "service app --running")
	r.wantLog("start:one")
}

func TestWhatOneManagerAsksOfAUnitAddsUp(t *testing.T) {
	r := newRig(t)
	r.ensure(0, "started", "service app --running")
	r.ensure(0, "enabled", "service app --enabled")
	r.Ctl("stop", "app")
	r.ensure(3, "service:app.service: stopped (cli)", "drift")
}

func TestADestroyLeavesWhatAnotherClaimAsksFor(t *testing.T) {
	r := newRig(t)
	tf := r.Terraform("terraform")
	tf.Config("resource \"ensure_service\" \"app\" {\n name = \"app\"\n running = true\n enabled = true\n}\n")
	tf.Apply()
	r.ensure(0, "unchanged", "service app --running")
	tf.Destroy()
	r.wantUnit("active disabled")
}
