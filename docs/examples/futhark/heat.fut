-- Heat spreading along a rod: a stencil whose input is made by another entry point.
-- ==
-- "5 cells" script input { (1, hot_spot 5i64) } output { [0f32, 0.25f32, 0.5f32, 0.25f32, 0f32] }
-- "100 steps" script input { (100, hot_spot 10000i64) } auto output

entry hot_spot (n: i64) : []f32 =
  tabulate n (\i -> if i == n / 2 then 1 else 0)

def step [n] (rod: [n]f32) : [n]f32 =
  tabulate n (\i -> (rod[i64.max 0 (i - 1)] + 2 * rod[i] + rod[i64.min (n - 1) (i + 1)]) / 4)

entry main [n] (steps: i32) (rod: [n]f32) : [n]f32 =
  iterate steps step rod
