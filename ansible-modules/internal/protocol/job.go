package protocol

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// jobFileVariable tells the detached process where its result goes.
const jobFileVariable = "ENSURE_JOB_FILE"

// A job is a task under `async`. It keeps its status where async_status looks.
type job struct {
	ID      string `json:"id"`
	Dir     string `json:"dir"`
	Seconds int    `json:"seconds"`
	// Scratch is removed when the job ends.
	Scratch []string `json:"scratch"`
}

// serve detaches a copy of this process with the same input, or is that copy.
func (j *job) serve(ctx context.Context, input []byte, run func(context.Context) (Result, error)) (Result, error) {
	file, detached := os.LookupEnv(jobFileVariable)
	if !detached {
		result, err := j.start(input)
		if err != nil {
			return Result{}, fmt.Errorf("starting the async job: %w", err)
		}
		return result, nil
	}
	_ = os.Unsetenv(jobFileVariable)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(j.Seconds)*time.Second)
	defer cancel()
	result, err := run(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the async limit of %ds has passed: %w", j.Seconds, err)
	}
	for _, path := range j.Scratch {
		_ = os.RemoveAll(path)
	}
	return result, writeStatus(file, encode(result, err))
}

func (j *job) start(input []byte) (Result, error) {
	dir := j.Dir
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(os.Getenv(workDirVariable), dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Result{}, err
	}
	file := filepath.Join(dir, j.ID)
	started := Result{Changed: true, Values: map[string]any{
		"started": true, "finished": false, "ansible_job_id": j.ID, "results_file": file,
	}}
	if err := writeStatus(file, encode(Result{Values: started.Values}, nil)); err != nil {
		return Result{}, err
	}

	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), jobFileVariable+"="+file)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return Result{}, err
	}
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	_, err = stdin.Write(input)
	return started, errors.Join(err, stdin.Close())
}

// writeStatus never lets async_status see half a file.
func writeStatus(file string, status []byte) error {
	if err := os.WriteFile(file+".tmp", status, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".tmp", file)
}
