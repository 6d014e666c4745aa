#include "verdict/printed_result.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <vector>

#include "import/numeral.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::verdict {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Does a word run across this position?
bool joins(std::string_view line, std::size_t at) {
  return at > 0 && at < line.size() && is_word_character(line[at - 1]) && is_word_character(line[at]);
}

bool has_whole_word(std::string_view line, std::string_view word) {
  for (auto at = line.find(word); at != npos; at = line.find(word, at + 1)) {
    if (!joins(line, at) && !joins(line, at + word.size())) return true;
  }
  return false;
}

/// Without colour codes, and with a carriage return ending a line as it does on the screen.
std::string plain_text(std::string_view output) {
  std::string plain;
  for (auto at = output.find("\x1b["); at != npos; at = output.find("\x1b[")) {
    plain += output.substr(0, at);
    const auto last = output.find_first_not_of("0123456789;?", at + 2);
    output = last == npos ? "" : output.substr(last + 1);
  }
  plain += output;
  std::ranges::replace(plain, '\r', '\n');
  return plain;
}

std::optional<double> number_at_end(std::string_view text) {
  text = text::trim(text);
  std::string_view digits = text.substr(text.find_last_not_of("0123456789.,eE+-") + 1);
  digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of(",eE")));
  if (digits.empty() || joins(text, text.size() - digits.size())) return std::nullopt;
  if (digits.find(',') == npos) return text::to_number(digits);
  const auto numeral = import::read_numeral(digits);
  return numeral && !numeral->ambiguous ? std::optional(numeral->value) : std::nullopt;
}

/// The first number that stands just before `label`.
std::optional<double> number_before(std::string_view line, std::string_view label) {
  for (auto at = line.find(label); at != npos; at = line.find(label, at + 1)) {
    if (joins(line, at + label.size())) continue;
    if (const auto number = number_at_end(line.substr(0, at))) return number;
  }
  return std::nullopt;
}

std::optional<PrintedResult> read_line(std::string_view line, const std::string& label) {
  const auto ms = number_before(line, "ms");
  auto throughput = number_before(line, label.empty() ? "GFLOPS" : label);
  if (!throughput && label.empty()) throughput = number_before(line, "TOPS");
  if (!ms || !throughput) return std::nullopt;
  return PrintedResult{.ms = *ms, .throughput = *throughput};
}

struct Hit {
  std::string_view line;
  PrintedResult result;
  bool whole_word = false;
};

std::vector<Hit> hits_in(std::string_view output, const LineChoice& choice) {
  std::vector<Hit> hits;
  bool in_section = choice.section.empty();
  for (std::string_view line : text::split(output, '\n')) {
    line = text::trim(line);
    if (has_whole_word(line, "FAIL") || has_whole_word(line, "FAILED")) {
      throw NoResult(text::format("the program's own check failed: {}", line));
    }
    if (line.starts_with("===") || line.starts_with("---")) in_section = line.find(choice.section) != npos;
    if (!in_section || line.find(choice.match) == npos) continue;
    if (const auto result = read_line(line, choice.value_label)) {
      hits.push_back({.line = line, .result = *result, .whole_word = has_whole_word(line, choice.match)});
    }
  }
  return hits;
}

}  // namespace

PrintedResult find_result(std::string_view output, const LineChoice& choice) {
  const std::string plain = plain_text(output);
  std::vector<Hit> hits = hits_in(plain, choice);
  if (std::ranges::any_of(hits, &Hit::whole_word)) std::erase_if(hits, [](const Hit& hit) { return !hit.whole_word; });
  if (hits.empty()) {
    throw NoResult(text::format("no line{} has {}a time in ms and a number before {}",
                                choice.section.empty() ? "" : " under a header with '" + choice.section + "'",
                                choice.match.empty() ? "" : "'" + choice.match + "', ",
                                choice.value_label.empty() ? "GFLOPS or TOPS" : "'" + choice.value_label + "'"));
  }
  if (hits.size() > 1) {
    constexpr std::size_t most_listed = 30;
    std::string message = text::format("{} lines fit; give a longer \"match\", or a \"section\":", hits.size());
    hits.resize(std::min(hits.size(), most_listed));
    for (const Hit& hit : hits) message.append("\n  ").append(hit.line);
    throw InputError(message);
  }
  const PrintedResult result = hits.front().result;
  if (result.throughput <= 0 || result.ms < 0 || !std::isfinite(result.throughput + result.ms)) {
    throw NoResult(text::format("the figures are not above zero: {}", hits.front().line));
  }
  return result;
}

}  // namespace wg::verdict
