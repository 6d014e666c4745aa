// time_import FILE: prints the seconds that reading the file into results took, and the number of cases.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "import/load.hpp"
#include "support/error.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return EXIT_FAILURE;
  try {
    const auto start = std::chrono::steady_clock::now();
    const wg::results::Run run = wg::import::load(argv[1]);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    std::printf("%f %zu\n", took.count(), run.cases.size());
  } catch (const wg::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
