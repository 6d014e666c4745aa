#include "import/formats/nvbench_sidecars.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "import/values.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "sidecars are copied as they are");

/// Far above float32's rounding, and below the difference between any two runs.
constexpr double mean_tolerance = 1e-5;

double mean_of(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

fs::path portable(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return path;
}

}  // namespace

Sidecars::Sidecars(const std::string& json_path) : json_name_(fs::path(json_path).filename()) {
  std::error_code error;
  if (!json_path.empty()) folder_ = fs::canonical(json_path, error).parent_path();
}

// NVBench stores a path from its working directory, of which the last folder lies beside the JSON file.
std::optional<fs::path> Sidecars::locate(std::string_view name) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path stored = portable(name);
  for (const fs::path& relative : {stored.parent_path().filename() / stored.filename(), stored}) {
    std::error_code error;
    fs::path real = fs::canonical(folder_ / relative, error);
    const bool is_below = !error && std::ranges::mismatch(folder_, real).in1 == folder_.end();
    if (is_below && fs::is_regular_file(real, error)) return real;
  }
  return std::nullopt;
}

// After `mv out.json old.json`, the next run overwrites the sidecars that old.json names, through no fault of its own.
void Sidecars::reject(json::Value file, std::string_view problem) {
  const std::string folder = portable(file.string()).parent_path().filename();
  if (folder.starts_with(json_name_ + "-")) file.fail(text::format("{} {}", file.string(), problem));
  ++foreign_;
}

std::vector<float> Sidecars::read(json::Value file, std::int64_t count) {
  const auto path = locate(file.string());
  if (!path) {
    ++absent_;
    return {};
  }
  const std::string bytes = read_file(*path);
  if (bytes.size() != static_cast<std::size_t>(count) * sizeof(float)) {
    reject(file, text::format("has {} bytes, not the 4 for each of {} samples: it is cut short or from another run",
                              bytes.size(), count));
    return {};
  }
  std::vector<float> values(static_cast<std::size_t>(count));
  if (count > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
  const auto bad = std::ranges::find_if_not(values, is_amount);
  if (bad != values.end()) {
    file.fail(text::format("{}: sample {}: {}", file.string(), bad - values.begin() + 1,
                           amount_fault(*bad, text::format("{}", *bad))));
  }
  return values;
}

std::vector<float> Sidecars::times_ns(json::Value file, const results::Series& summary) {
  std::vector<float> samples = read(file, summary.count);
  if (samples.empty()) return {};
  if (std::abs(mean_of(samples) - summary.mean) > mean_tolerance * summary.mean) {
    reject(file, "does not have the mean that the JSON states: it is from another run");
    return {};
  }
  for (float& sample : samples) sample *= 1e9F;
  return samples;
}

std::optional<double> Sidecars::mean_hertz(json::Value file, std::int64_t count) {
  const std::vector<float> samples = read(file, count);
  return samples.empty() ? std::nullopt : std::optional(mean_of(samples));
}

std::vector<std::string> Sidecars::notes() const {
  std::vector<std::string> notes;
  if (absent_ > 0) notes.push_back(text::format("Sample files not found beside or below the JSON file: {}.", absent_));
  if (foreign_ > 0) notes.push_back(text::format("Sample files left out as being from another run: {}.", foreign_));
  return notes;
}

}  // namespace wg::import
