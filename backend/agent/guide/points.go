package guide

import (
	"context"
	"fmt"
	"time"

	"belay/backend/plan"
)

const timeLayout = "Mon 15:04"

func (i *interview) restore(ctx context.Context) error {
	points, err := i.Host.RecoveryPoints()
	if err != nil {
		return err
	}
	var options choices[string]
	for _, point := range points {
		if point.Label != "" {
			options.add(point.Time.Local().Format(timeLayout)+" "+i.Redact(point.Label), point.ID)
		}
	}
	asked := fmt.Sprintf("It is %s. Which saved state do they want back?", time.Now().Format(timeLayout))
	id, err := choose(ctx, i, asked, options, ErrWhichPoint)
	i.add("restore", plan.Args{"target": id})
	return err
}
