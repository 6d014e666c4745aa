// Keeps candidates' programs running, and takes valid rounds from them.
#pragma once

#include <list>
#include <set>

#include "driver/settings.hpp"
#include "driver/worker_process.hpp"
#include "tune/builder.hpp"

namespace wg::tune {

class Lab {
 public:
  static constexpr std::size_t most_workers = 12;  // each takes some hundreds of megabytes of the GPU

  explicit Lab(driver::Settings settings) : settings_(std::move(settings)) {}
  Lab(Lab&&) = delete;
  ~Lab();

  /// Starts up to `most_workers` builds side by side, so that none starts while another is measured.
  void start(const std::vector<const Build*>& builds, bool on_host);

  /// Throws InputError if it is no benchmark program.
  std::vector<protocol::Benchmark> catalog(const Build& build);

  struct Order {
    protocol::Point point;
    std::string variant;  // empty: those that the settings select
    int round = 0;        // seeds the inputs
    std::optional<int> launches;
    bool sustained = false;
  };
  /// The variants that were asked for. One that is `ok` has a single round, which is valid.
  std::vector<results::Case> measure(const Build& build, const Order& order);

  const driver::Settings& settings() const { return settings_; }
  /// A run with no cases, which says what was measured on.
  const results::Run& provenance() const { return provenance_; }
  int rounds() const { return rounds_; }
  double seconds() const { return seconds_; }

 private:
  struct Worker {
    Worker(const Build& build, const driver::Settings& settings)
        : contents(build.contents), process(build.program, settings.gpu, settings.time_limit) {}
    std::uint64_t contents;
    driver::WorkerProcess process;
  };

  driver::WorkerProcess& worker_of(const Build& build);
  int group_of(const protocol::Point& point);

  driver::Settings settings_;
  std::list<Worker> workers_;  // the one used last is first
  std::set<std::string> points_in_group_;
  int group_ = 0;
  double rest_ = 1;  // what one candidate has learnt of the power cap holds for the next
  results::Run provenance_;
  int rounds_ = 0;
  double seconds_ = 0;
};

}  // namespace wg::tune
