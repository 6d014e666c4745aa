// The files of samples that NVBench's --jsonbin writes beside its JSON: little-endian float32, with no header.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/model.hpp"
#include "support/json_reader.hpp"

namespace wg::import {

/// Opens only files beside or below the JSON file. A sidecar that is absent is no fault; one that is damaged is.
class Sidecars {
 public:
  /// With an empty path, all are absent.
  explicit Sidecars(const std::string& json_path);

  /// The samples behind `summary`, or none.
  std::vector<float> times_ns(json::Value file, const results::Series& summary);
  std::optional<double> mean_hertz(json::Value file, std::int64_t count);

  /// What the reader should know of the sidecars that were not used.
  std::vector<std::string> notes() const;

 private:
  std::optional<std::filesystem::path> locate(std::string_view name) const;
  std::vector<float> read(json::Value file, std::int64_t count);
  void reject(json::Value file, std::string_view problem);

  std::filesystem::path folder_;
  std::string json_name_;
  int absent_ = 0, foreign_ = 0;
};

}  // namespace wg::import
