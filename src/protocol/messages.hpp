// What the driver and a worker say to each other: one JSON object a line, on a socket of their own.
#pragma once

#include "results/model.hpp"

namespace wg::protocol {

/// Both sides must have the same. Raise it whenever a message changes.
inline constexpr int version = 1;

/// Holds the socket's descriptor in a worker's environment.
inline constexpr const char* socket_variable = "WARPGAUGE_WORKER_FD";

enum class AxisKind { integer, floating, string, type };
constexpr auto names_of(AxisKind /*tag*/) { return std::array{"integer", "float", "string", "type"}; }

struct Axis {
  std::string name;
  AxisKind kind = AxisKind::integer;
  std::vector<std::string> values;
};

struct Benchmark {
  std::string name;
  bool on_host = false;
  std::vector<Axis> axes;
};

/// A benchmark at one value of each axis. Its variants are measured together.
struct Point {
  std::string benchmark;
  results::Labels axes;
  bool on_host = false;
  bool operator==(const Point&) const = default;
};

enum class TimerChoice { automatic, cupti, events };
constexpr auto names_of(TimerChoice /*tag*/) { return std::array{"auto", "cupti", "events"}; }

/// Fixed for a worker's life.
struct GpuChoice {
  int device = 0;  // CUDA's numbering
  TimerChoice timer = TimerChoice::automatic;
};

/// Asks for one round of each variant.
struct Request {
  Point point;
  std::vector<std::string> variants;  // patterns; none means all
  std::vector<std::string> failed;    // variants that must not be run again
  int round = 0;                      // seeds the inputs and rotates the variants' order
  std::optional<int> group;           // a worker remembers all the points of one group, and else only the last
  results::Mode mode = results::Mode::burst;
  results::Cache cache = results::Cache::cold;
  int launches = 24;     // at most
  double rest = 1;       // seconds of rest after each second of a burst
  bool profile = false;  // launch once for a profiler, and measure nothing
};

/// A burst lasts about this long at most, unless one launch is longer.
inline constexpr double burst_seconds = 5e-3;

/// What a worker measures on.
struct Environment {
  std::optional<results::Device> device;
  results::Labels toolchain;
  std::vector<std::string> notes;
};

struct Reply {
  /// One for each variant, with one round if it is `ok`. If set-up ended early, a single one with no variant's name.
  std::vector<results::Case> cases;
  Environment environment;
};

/// Says what is about to run, so that a crash or hang can be laid at its door.
struct Stage {
  std::string variant;  // empty for the case as a whole
  bool is_reference = false;
};

/// A worker opens the GPU on `gpu`, and then answers `request` if there is one.
struct Order {
  GpuChoice gpu;
  std::optional<Request> request;
};

/// One of these members is set. A worker starts with its catalog, and ends each order with `reply` or `fatal`.
struct Report {
  std::optional<std::vector<Benchmark>> catalog;
  std::optional<Stage> stage;
  std::optional<Reply> reply;
  std::optional<std::string> fatal;  // the worker cannot go on
};

std::string encode(const Order& order);
std::string encode(const Report& report);
Order decode_order(std::string line);
/// Throws InputError if the worker speaks another version.
Report decode_report(std::string line);

/// A case of `point` that has no rounds.
results::Case unmeasured(const Point& point, const Stage& who, results::Status status, std::string reason);

}  // namespace wg::protocol
