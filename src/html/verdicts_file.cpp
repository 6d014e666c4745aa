#include "html/verdicts_file.hpp"

#include <filesystem>
#include <fstream>

#include "import/encoding.hpp"
#include "results/fields.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "verdict/comparison.hpp"

namespace wg::html {
namespace {

using json::Kind;
using json::Value;

constexpr std::size_t end_bytes = 1 << 12;

template <class T>
T checked(Value value) {
  T result{};
  json::read(value, result);
  return result;
}

void check_row(Value row) {
  for (const char* key : {"id", "benchmark", "variant", "unit", "reason"}) row[key].string();
  if (const auto explanation = row.find("explanation")) explanation->string();
  checked<results::Labels>(row["axes"]);
  checked<verdict::Verdict>(row["verdict"]);
  if (const auto span = row.find("span_verdict")) checked<verdict::Verdict>(*span);
  for (const char* key : {"old", "new", "change", "low", "high", "margin", "span_change"}) {
    if (const auto figure = row.find(key)) checked<double>(*figure);
  }
}

void check(Value root) {
  if (root["version"].integer() != 1) root["version"].fail("this Warpgauge reads version 1; install a newer one");
  if (const std::int64_t code = root["exit_code"].integer(); code < 0 || code > 2)
    root["exit_code"].fail("expected 0 to 2");
  if (const auto geomean = root.find("geomean_change")) checked<double>(*geomean);
  for (const char* key : {"differences", "notes"}) checked<std::vector<std::string>>(root[key]);
  for (const Value gathering : root["gatherings"].elements()) checked<results::Labels>(gathering["where"]);
  for (const Value row : root["rows"].elements()) check_row(row);
}

/// The reader takes more than a browser does, such as a bare NaN.
void copy(Value in, json::Writer& out) {
  switch (in.kind()) {
    case Kind::null: out.null(); break;
    case Kind::boolean: out.boolean(in.boolean()); break;
    case Kind::number: out.number(in.number()); break;
    case Kind::string: out.string(in.string()); break;
    case Kind::array:
      out.begin_array();
      for (const Value element : in.elements()) copy(element, out);
      out.end_array();
      break;
    case Kind::object:
      out.begin_object();
      for (const Value member : in.members()) copy(member, out.key(member.key()));
      out.end_object();
      break;
  }
}

}  // namespace

bool holds_verdicts(std::string_view bytes) {
  const std::size_t size = std::min(bytes.size(), end_bytes);
  std::string ends = std::string(bytes.substr(0, size)).append(bytes.substr(bytes.size() - size));
  std::erase(ends, '\0');  // of UTF-16, which some shells redirect into
  return ends.find("\"warpgauge-comparison\"") != std::string::npos;
}

bool is_verdicts_file(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  constexpr auto size = static_cast<std::streamsize>(end_bytes);
  std::string ends(2 * end_bytes, '\0');
  std::ifstream(path, std::ios::binary)
      .read(ends.data(), size)
      .seekg(-size, std::ios::end)
      .read(&ends[end_bytes], size);
  return holds_verdicts(ends);
}

std::string read_verdicts(std::string bytes, const std::string& name) {
  try {
    const json::Document document(import::to_utf8(std::move(bytes)));
    check(document.root());
    json::Writer out;
    copy(document.root(), out);
    return out.finish();
  } catch (const InputError& error) {
    throw InputError(text::format("{}: {}", name, error.what()));
  }
}

}  // namespace wg::html
