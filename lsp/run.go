package lsp

import (
	"context"
	"errors"
	"maps"
	"time"

	"backendlint/lint"
)

// pollInterval is how soon a change on disk is seen. Not every editor watches files for a server.
const pollInterval = 2 * time.Second

// These are why a run is outdated.
var (
	errEdited      = errors.New("a buffer changed")
	errDiskChanged = errors.New("the disk changed")
)

// changed notes a change, cancels the run that it outdates, and asks for another.
func (s *server) changed(cause error, change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.isBehind = true
	s.cancelRun(cause)
	s.run, s.cancelRun = context.WithCancelCause(context.Background())
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) lookAtDisk() {
	if stale := s.session.Stale(); len(stale) > 0 {
		s.changed(errDiskChanged, func() { s.stale = append(s.stale, stale...) })
	}
}

func (s *server) watchDisk(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
			s.lookAtDisk()
		}
	}
}

// use calls ask with a session that has every change so far, and that stays as it is meanwhile.
func (s *server) use(ask func()) {
	s.mu.Lock()
	isBehind := s.isBehind
	s.mu.Unlock()
	if isBehind {
		s.catchUp()
	}
	s.using.RLock()
	defer s.using.RUnlock()
	ask()
}

func (s *server) catchUp() {
	s.using.Lock()
	defer s.using.Unlock()
	s.mu.Lock()
	stale := s.stale
	s.synced, s.stale, s.isBehind = maps.Clone(s.open), nil, false
	s.mu.Unlock()
	s.session.Update(s.synced.texts(), stale)
}

func (s *server) lintLoop(ctx context.Context) {
	shown := publisher{client: s.client}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
			s.lintOnce(ctx, &shown)
		}
	}
}

func (s *server) lintOnce(ctx context.Context, shown *publisher) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log(ctx, fault(cause))
		}
	}()
	// The change that outdates a run wakes the loop again.
	_ = s.lint(func(outcome *lint.Outcome, err error) { shown.publish(ctx, s.synced, outcome, err) })
}

// lint passes on what a run returns, unless a change outdates it first. Then it returns the cause.
func (s *server) lint(then func(*lint.Outcome, error)) (outdated error) {
	s.mu.Lock()
	run := s.run
	s.mu.Unlock()
	s.use(func() {
		outcome, err := s.session.Run(run)
		if outdated = context.Cause(run); outdated == nil {
			then(outcome, err)
		}
	})
	return outdated
}

// lintForRequest is lint, and runs again after a change on disk: the editor knows nothing of that, and would not repeat its request.
func (s *server) lintForRequest(then func(*lint.Outcome, error)) {
	for outdated := errDiskChanged; errors.Is(outdated, errDiskChanged); {
		outdated = s.lint(then)
	}
}
