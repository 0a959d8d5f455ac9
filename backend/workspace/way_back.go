package workspace

import (
	"errors"

	"belay/backend/fault"
	"belay/backend/message"
	"belay/backend/recovery"
)

const (
	textHalfDone message.Key = "aftermath.half_done"
	textLost     message.Key = "aftermath.lost"
	textAlsoLost message.Key = "aftermath.also_lost"
)

// withWayBack adds to an operation's error what it left, and the point that brings
// that back. The error keeps its code and values, and whoever shows it tells the whole story.
func withWayBack(err error, before recovery.ID, left recovery.Aftermath) error {
	if err == nil || !left.HalfDone && left.Loss == nil {
		return err
	}
	cause := fault.From(err)
	told := *cause
	if left.HalfDone {
		told.Message = textHalfDone.With("point", before).About(told.Message)
	}
	if left.Loss != nil {
		told.Message = *withLossNote(&told.Message, *left.Loss)
	}
	for name, value := range cause.Message.Values {
		if told.Message.Values[name] == "" {
			told.Message.Values[name] = value
		}
	}
	return errors.Join(&told, err)
}

// withLossNote says what disappeared, after what is already to be said, if anything.
func withLossNote(said *message.Message, lost recovery.Point) *message.Message {
	values := []any{"names", lost.Loss.Names(), "point", lost.ID}
	if said == nil {
		return new(textLost.With(values...))
	}
	return new(textAlsoLost.With(values...).About(*said))
}
