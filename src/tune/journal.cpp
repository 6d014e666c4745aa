#include "tune/journal.hpp"

#include <filesystem>

#include "results/fields.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace wg::tune {

using json::Is;
using json::optional_key;

// NOLINTNEXTLINE(misc-use-internal-linkage): found by argument-dependent lookup
void fields(Is<Journal::Entry> auto& entry, auto& field) {
  field("search", entry.search);
  field("candidate", entry.candidate);
  field("status", entry.trial.status);
  field("reason", entry.trial.reason, optional_key);
  field("log_time", entry.trial.log_time);
  field("identity", entry.trial.identity, optional_key);
}

namespace {

constexpr std::string_view format_name = "warpgauge-tune-progress";
constexpr int format_version = 1;

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)) {
  require_writable(path_);
  if (!std::filesystem::exists(path_)) return;
  try {
    absorb(read_file(path_));
  } catch (const InputError& error) {
    throw InputError(text::format("cannot resume from {} (remove it to start anew): {}", path_, error.what()));
  }
}

void Journal::absorb(std::string text) {
  const json::Document document(std::move(text));
  const json::Value root = document.root();
  if (root["format"].string() != format_name || root["version"].integer() != format_version) {
    throw InputError("it is of another format or version");
  }
  for (const json::Value trial : root["trials"].elements()) {
    Entry& entry = entries_.emplace_back();
    json::read(trial, entry);
    earlier_[{entry.search, entry.candidate}].push_back(entry.trial);
  }
}

std::optional<Trial> Journal::recall(const std::string& search, Candidate candidate) {
  const auto found = earlier_.find({search, candidate});
  if (found == earlier_.end() || found->second.empty()) return std::nullopt;
  Trial trial = std::move(found->second.front());
  found->second.pop_front();
  ++recalled_;
  return trial;
}

void Journal::note(Entry entry) {
  if (entry.trial.status == results::Status::invalid) return;  // the machine was at fault, and may be well next time
  entries_.push_back(std::move(entry));
  if (!path_.empty()) now_and_then_([this] { save(); });
}

std::string Journal::text() const {
  json::Writer out(2);
  out.begin_object().key("format").string(format_name).key("version").integer(format_version);
  json::write(out.key("trials"), entries_);
  return out.end_object().finish();
}

void Journal::save() const { replace_file(path_, text()); }

void Journal::remove() const { std::filesystem::remove(path_); }

}  // namespace wg::tune
