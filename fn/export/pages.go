package export

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
)

var errListChanged = errors.New("it keeps changing while it is read; run export again at a quieter time")

// list reads all pages of a path that ends in ? or &. A change between two pages shifts the rows, so it then starts again.
func (c *client) list(ctx context.Context, path string) ([]row, error) {
	for range 3 {
		if rows, err := c.pages(ctx, path); !errors.Is(err, errListChanged) {
			return rows, err
		}
	}
	return nil, fmt.Errorf("cannot read %s%s: %w", c.root, path, errListChanged)
}

func (c *client) pages(ctx context.Context, path string) ([]row, error) {
	first, err := c.get(ctx, path+"page_size=200")
	if err != nil {
		return nil, err
	}
	if first["results"] == nil {
		return nil, fmt.Errorf("cannot read %s%s: %w", c.root, path, errNotJSON)
	}
	// A setting may make pages smaller than we ask for.
	count, pages := first.number("count"), [][]row{first.rows("results")}
	size := max(len(pages[0]), 1)
	pages = append(pages, make([][]row, max(count-1, 0)/size)...)
	var tasks []task
	for i := 1; i < len(pages); i++ {
		tasks = append(tasks, func(ctx context.Context) error {
			page, err := c.get(ctx, fmt.Sprintf("%spage_size=200&page=%d", path, i+1))
			// AWX answers 400 for a page beyond the last.
			if hasStatus(err, http.StatusBadRequest) || err == nil && page.number("count") != count {
				return errListChanged
			}
			pages[i] = page.rows("results")
			return err
		})
	}
	if err := runAll(ctx, tasks); err != nil {
		return nil, err
	}
	rows, ids := slices.Concat(pages...), map[int]bool{}
	for _, r := range rows {
		ids[r.number("id")] = true
	}
	if len(ids) != count {
		return nil, errListChanged
	}
	return rows, nil
}

type task func(context.Context) error

// runAll starts all tasks at once, as the client limits their requests. The first error ends the others.
func runAll(ctx context.Context, tasks []task) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var running sync.WaitGroup
	for _, run := range tasks {
		running.Go(func() {
			if err := run(ctx); err != nil {
				cancel(err)
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}
