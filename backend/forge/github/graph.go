package github

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/forge/wire"
)

type variables map[string]any

type actor struct{ Login string }

// connection is one page of a list.
type connection[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// graphErrors are by their type. They come with the status 200.
var graphErrors = map[string]fault.Code{
	"NOT_FOUND":           forge.ErrNotFound,
	"FORBIDDEN":           forge.ErrForbidden,
	"INSUFFICIENT_SCOPES": forge.ErrForbidden,
}

// query decodes the data of its answer into a pointer.
func (f *Forge) query(ctx context.Context, text string, given variables, data any) error {
	request, err := f.client.NewRequest(ctx, http.MethodPost, f.graph.String(), map[string]any{"query": text, "variables": given})
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []struct{ Type, Message string }
	}{Data: data}
	response, err := f.client.Do(request, &answer)
	if err != nil || len(answer.Errors) == 0 {
		return err
	}
	first := answer.Errors[0]
	if strings.HasPrefix(first.Type, "RATE_LIMIT") {
		return wire.RateLimited(f.graph.Host, response.Rate.Reset.Time)
	}
	return cmp.Or(graphErrors[first.Type], forge.ErrRefused).With("host", f.graph.Host).Detailed(first.Message)
}

// allNodes asks a query, which takes $after, for each page of the connection that pick finds in its data.
func allNodes[Data, T any](ctx context.Context, f *Forge, text string, given variables, pick func(Data) connection[T]) (all []T, _ error) {
	for {
		var data Data
		if err := f.query(ctx, text, given, &data); err != nil {
			return nil, err
		}
		page := pick(data)
		all = append(all, page.Nodes...)
		if !page.PageInfo.HasNextPage || given["after"] == page.PageInfo.EndCursor {
			return all, nil
		}
		given["after"] = page.PageInfo.EndCursor
	}
}
