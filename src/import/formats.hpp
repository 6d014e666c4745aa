// What a format must provide, and the list of formats. A new one needs a file in formats/ and an entry here.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "import/options.hpp"
#include "results/model.hpp"
#include "support/json_reader.hpp"

namespace wg::import {

class Header;
class Sheet;

struct Source {
  const Options& options;
  std::string path;  // empty for bytes in memory
};

class JsonReader {
 public:
  virtual ~JsonReader() = default;
  /// An element of the format's list, which is gone after the call.
  virtual void take(json::Value element) = 0;
  virtual results::Run finish(json::Value root) = 0;
};

/// JSON whose bulk is one top-level list, which is read an element at a time.
struct ListFormat {
  std::string_view list;
  bool (*recognizes)(json::Value first_element);
  std::unique_ptr<JsonReader> (*start)(const Source& source);
};

/// JSON that is read whole.
struct DocumentFormat {
  bool (*recognizes)(json::Value root);
  results::Run (*read)(json::Value root, const Source& source);
};

/// CSV or Markdown with a header that some tool writes.
struct TableFormat {
  bool (*recognizes)(const Header& header);
  results::Run (*read)(Sheet& sheet, const Source& source);
};

template <class Reader>
std::unique_ptr<JsonReader> start_reader(const Source& source) {
  return std::make_unique<Reader>(source);
}

extern const ListFormat nvbench_json, pytest_benchmark, google_benchmark, timing_json;
extern const DocumentFormat baselines_json, vega_lite, timing_json_without_runs;
extern const TableFormat nvbench_csv, nvbench_compare, google_benchmark_csv, nsight_compute, nsight_systems,
    cutlass_profiler, own_csv;

// The first that recognizes a file reads it. A table that none recognizes is a plain one: formats/plain_table.hpp.
inline constexpr std::array list_formats{&nvbench_json, &pytest_benchmark, &google_benchmark, &timing_json};
inline constexpr std::array document_formats{&baselines_json, &vega_lite, &timing_json_without_runs};
inline constexpr std::array table_formats{&nvbench_csv,    &nvbench_compare, &google_benchmark_csv,
                                          &nsight_compute, &nsight_systems,  &cutlass_profiler,
                                          &own_csv};

/// The variants under which a format that holds both sides of a comparison returns them.
inline constexpr std::string_view reference_side = "ref";
inline constexpr std::string_view candidate_side = "cmp";

}  // namespace wg::import
