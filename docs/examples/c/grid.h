// A header has no test block, so it is no benchmark. Editing it rebuilds those that include it.
#define AT(grid, i, j) (grid)[(i) * columns + (j)]
