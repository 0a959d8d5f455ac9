//go:build windows || darwin

package watch

// recursive has one watch on each root, which covers all that is below it. Each system's
// file has a watchRoot, whose stop returns once no more events will be reported.
type recursive struct {
	report reporter
	stops  map[string]func()
}

func openSource(report reporter) (source, error) {
	return &recursive{report: report, stops: map[string]func(){}}, nil
}

func (s *recursive) cover(wanted scope) error {
	for _, root := range wanted.roots() {
		if s.stops[root] != nil {
			continue
		}
		stop, err := watchRoot(root, s.report)
		if err != nil {
			return err
		}
		s.stops[root] = stop
	}
	return nil
}

func (s *recursive) close() {
	for _, stop := range s.stops {
		stop()
	}
}

// roots are the fewest folders that hold all that is in scope. On Windows, a handle on a
// folder inside another would keep anyone from renaming the outer one.
func (s scope) roots() []string {
	if _, isInside := within(s.root, s.commonDir); isInside {
		return []string{s.root}
	}
	if _, isInside := within(s.commonDir, s.root); isInside {
		return []string{s.commonDir}
	}
	return []string{s.root, s.commonDir}
}
