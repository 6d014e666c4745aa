// An ordinary Google Benchmark program. With CRASH or HANG in the environment, one of its benchmarks does so.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdlib>

namespace {

void fixed(benchmark::State& state) {
  while (state.KeepRunning()) state.SetIterationTime(1e-6 * static_cast<double>(state.range(0)));
  state.counters["process"] = ::getpid();
}
BENCHMARK(fixed)->ArgName("us")->Arg(2)->Arg(20)->UseManualTime()->Iterations(3);

template <class T>
void spin(benchmark::State& state) {
  if (std::getenv("CRASH") != nullptr) std::abort();
  if (std::getenv("HANG") != nullptr) ::pause();
  for (T sum{}; state.KeepRunning();) benchmark::DoNotOptimize(++sum);
  state.SetComplexityN(state.range(0));
}
BENCHMARK(spin<int>)->Arg(1)->Arg(2)->Iterations(1000)->Repetitions(3)->Complexity();

void broken(benchmark::State& state) {
  if (std::getenv("BREAK") != nullptr) state.SkipWithError("no such device");
  while (state.KeepRunning()) benchmark::ClobberMemory();
}
BENCHMARK(broken)->Iterations(10);

}  // namespace

BENCHMARK_MAIN();
