#include "html/page.hpp"

#include <algorithm>
#include <future>

#include "html/details_data.hpp"
#include "html/overview_data.hpp"
#include "html/template.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace wg::html {
namespace {

/// The browser parses a block of details only when one of its cases is opened.
constexpr std::size_t cases_per_block = 100;

/// In JSON, '<' occurs only within strings, where an escape means the same. Without it no text can end the element.
void append_data(std::string& page, std::string_view id, std::string_view json) {
  if (json.empty()) return;
  page += text::format(R"(<script type="application/json" id="{}">)", id);
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos; json.remove_prefix(at + 1)) {
    page.append(json.substr(0, at)).append("\\u003c");
  }
  page.append(json).append("</script>\n");
}

std::string details_of(const Source& source, std::size_t number, std::size_t most_launches) {
  const std::span<const results::Case> cases = source.run.cases;
  std::string blocks;
  for (std::size_t first = 0; first < cases.size(); first += cases_per_block) {
    const auto block = cases.subspan(first, std::min(cases_per_block, cases.size() - first));
    append_data(blocks, text::format("details-{}-{}", number, first / cases_per_block),
                details_json(block, most_launches));
  }
  return blocks;
}

/// The more cases, the coarser each one's distribution, so that the page stays small enough to open.
std::size_t launches_per_case(const Contents& contents) {
  constexpr std::size_t in_all = 600'000, least = 20, most = 1000;
  std::size_t cases = 1;
  for (const Source& source : contents.sources) cases += source.run.cases.size();
  return std::clamp(in_all / cases, least, most);
}

std::string overview_of(Contents& contents, const Options& options) {
  json::Writer out;
  out.begin_object().key("version").string(version).key("title").string(options.title);
  out.key("cases_per_block").integer(cases_per_block).key("sources").begin_array();
  for (Source& source : contents.sources) write_overview(out, source, contents, options);
  return out.end_array().end_object().finish();
}

}  // namespace

std::string page_of(Contents contents, const Options& options) {
  // The details read only the cases, and the overview changes only the devices.
  auto details = std::async(std::launch::async, [&contents] {
    std::vector<std::string> parts;
    parts.reserve(contents.sources.size());
    for (const Source& source : contents.sources)
      parts.push_back(details_of(source, parts.size(), launches_per_case(contents)));
    return parts;
  });
  std::string page(before_data);
  append_data(page, "overview-data", overview_of(contents, options));
  append_data(page, "comparison-data", contents.comparison);
  append_data(page, "history-data", contents.history);
  for (const std::string& part : details.get()) page += part;
  return std::move(page.append(after_data));
}

}  // namespace wg::html
