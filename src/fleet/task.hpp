// One shard's work, done by a process of its own. It talks to the command that started it through files alone.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "fleet/balance.hpp"
#include "support/json_fields.hpp"

namespace wg::fleet {

/// PREFIX.json
struct Assignment {
  std::string kind;    // picks the handler
  std::string order;   // what the handler needs, in its own form
  std::string folder;  // the command's working folder
  std::vector<Shard> shards;
};

/// PREFIX-i.out. A task may replace it as it goes, so that what is done outlasts the task.
struct Output {
  std::vector<std::string> done;  // units
  std::string payload;
};

void fields(json::Is<Assignment> auto& assignment, auto& field) {
  field("kind", assignment.kind);
  field("order", assignment.order);
  field("folder", assignment.folder);
  field("shards", assignment.shards);
}

void fields(json::Is<Output> auto& output, auto& field) {
  field("done", output.done);
  field("payload", output.payload);
}

struct Task {
  std::string order;
  Shard units;
  int device = 0;
  std::function<void(const Output&)> save;
};

using Handlers = std::map<std::string, std::function<void(const Task&)>>;

/// If a pool started this process as a task, does it and returns the exit code.
std::optional<int> serve_if_asked(int argc, const char* const* argv, const Handlers& handlers);

}  // namespace wg::fleet
