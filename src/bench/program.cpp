#include <warpgauge/warpgauge.hpp>

#include "cli/run.hpp"
#include "fleet/spread.hpp"
#include "worker/serve.hpp"

int wg::main(int argc, const char* const* argv) {
  if (worker::serve_if_asked()) return 0;
  if (const auto code = fleet::serve_if_asked(argc, argv, fleet::measuring_handlers())) return *code;
  return cli::Command::main(argc, argv, "Measures this program's benchmarks with Warpgauge.", cli::define_run_self);
}
