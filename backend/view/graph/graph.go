// Package graph lays commits out in lanes.
package graph

import (
	"bytes"
	"slices"
)

// colors is how many there are before they repeat.
const colors = 6

// Line is a stretch of one lane within a row.
type Line struct {
	Lane  int `json:"lane"`
	Color int `json:"color"`
}

// Row is one commit's part of the picture.
type Row struct {
	Lane  int `json:"lane"`
	Color int `json:"color"`
	// In are the lines from the row's top edge to the commit, and Out those from the
	// commit to its bottom edge.
	In  []Line `json:"in"`
	Out []Line `json:"out"`
	// Through has a character for each lane: the digit of its colour if a line passes
	// the commit by, and otherwise a space. A busy history has hundreds.
	Through string `json:"through"`
}

// Layout places commits one by one, each before its parents. A line keeps its
// lane and colour until it ends, so later rows never change earlier ones. The
// zero value is ready to use.
type Layout[ID comparable] struct {
	lanes     []lane[ID]
	nextColor int
}

type lane[ID comparable] struct {
	// awaits is the commit that the line leads to. It is zero in a free lane.
	awaits ID
	color  int
}

// Clone returns a layout that continues from the same row, independently.
func (l *Layout[ID]) Clone() *Layout[ID] {
	return &Layout[ID]{lanes: slices.Clone(l.lanes), nextColor: l.nextColor}
}

// Add places the next commit.
func (l *Layout[ID]) Add(id ID, parents []ID) Row {
	var free ID
	own := l.laneAwaiting(id)
	row := Row{In: []Line{}, Out: []Line{}}
	through := bytes.Repeat([]byte(" "), len(l.lanes))
	for i, lane := range l.lanes {
		switch {
		case lane.awaits == id:
			row.In = append(row.In, l.line(i))
			l.lanes[i].awaits = free
		case lane.awaits != free:
			through[i] = '0' + byte(lane.color)
		}
	}
	row.Through = string(bytes.TrimRight(through, " "))
	if own < 0 {
		own = l.openLane()
	}
	row.Lane = own
	row.Color = l.lanes[own].color

	for i, parent := range parents {
		next := own
		if i > 0 {
			next = l.laneAwaiting(parent)
			if next < 0 {
				next = l.openLane()
			}
		}
		l.lanes[next].awaits = parent
		row.Out = append(row.Out, l.line(next))
	}
	return row
}

func (l *Layout[ID]) line(lane int) Line {
	return Line{Lane: lane, Color: l.lanes[lane].color}
}

func (l *Layout[ID]) laneAwaiting(id ID) int {
	return slices.IndexFunc(l.lanes, func(lane lane[ID]) bool { return lane.awaits == id })
}

func (l *Layout[ID]) openLane() int {
	var free ID
	i := l.laneAwaiting(free)
	if i < 0 {
		i = len(l.lanes)
		l.lanes = append(l.lanes, lane[ID]{})
	}
	l.lanes[i].color = l.nextColor
	l.nextColor = (l.nextColor + 1) % colors
	return i
}
