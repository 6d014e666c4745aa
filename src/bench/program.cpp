#include <warpgauge/warpgauge.hpp>

#include "cli/run.hpp"
#include "worker/serve.hpp"

int wg::main(int argc, const char* const* argv) {
  if (worker::serve_if_asked()) return 0;
  return cli::Command::main(argc, argv, "Measures this program's benchmarks with Warpgauge.", cli::define_run_self);
}
