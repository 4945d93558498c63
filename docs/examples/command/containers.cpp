#include <benchmark/benchmark.h>

#include <numeric>
#include <vector>

static void sum(benchmark::State &state) {
  std::vector<float> numbers(state.range(0), 1.0f);
  for (auto _ : state) {
    benchmark::DoNotOptimize(std::accumulate(numbers.begin(), numbers.end(), 0.0f));
  }
}
BENCHMARK(sum)->Arg(1000)->Arg(100000);
