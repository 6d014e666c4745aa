// A Vega-Lite chart with its records inline, or a bare JSON list of records: a plain table.
#include <algorithm>
#include <map>

#include "import/formats.hpp"
#include "import/formats/plain_table.hpp"
#include "import/values.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

using json::Kind;
using json::Value;

class Records final : public Rows {
 public:
  explicit Records(Value list)
      : Rows(DecimalMark::point, DecimalMark::point), record_(list), rest_(list.elements()), size_(list.size()) {
    Cells titles;
    for (const Value record : list.elements()) {
      std::size_t place = 0;
      for (const Value field : record.members()) {
        const bool is_expected = place < titles.size() && titles[place] == field.key();
        ++place;
        if (is_expected || field.key().empty() || titles.size() > max_columns) continue;
        if (column_of_.try_emplace(field.key(), titles.size()).second) titles.push_back(field.key());
      }
    }
    if (titles.empty()) list.fail("there are no records");
    set_header(Header(titles));
  }

  bool next() override {
    if (is_last()) return false;
    record_ = *rest_.first;
    ++rest_.first;
    fill(record_, cells_);
    return true;
  }

  std::vector<Cells> preview() const override {
    constexpr std::size_t count = 256;
    const std::size_t stride = size_ / count + 1;  // records are often sorted by series
    std::vector<Cells> rows{cells_};
    std::size_t passed = 0;
    for (const Value record : rest_) {
      if (++passed % stride == 0) fill(record, rows.emplace_back());
    }
    return rows;
  }

  bool is_last() const override { return rest_.first == rest_.last; }

 private:
  std::string place() const override { return record_.path(); }

  void fill(Value record, Cells& cells) const {
    cells.assign(header().size(), {});
    std::size_t place = 0;
    for (const Value field : record.members()) {
      const bool is_expected = place < cells.size() && header()[place].title == field.key();
      const std::size_t column = is_expected || field.key().empty() ? place : column_of_.at(field.key());
      ++place;
      if (field.kind() == Kind::null || field.key().empty()) continue;
      if (!is_scalar(field)) field.fail("a record's fields must be numbers or text");
      cells[column] = field.spelling();
    }
  }

  Value record_;
  Value::Range rest_;
  std::size_t size_;
  std::map<std::string_view, std::size_t> column_of_;
};

/// What a chart and the views within it say. Of several encodings of one channel, the outermost and first counts.
struct Chart {
  std::vector<Value> data;
  std::map<std::string_view, Value> channels;
  bool has_transform = false;

  void include(Value view) {
    if (const auto source = view.find("data")) data.push_back(*source);
    has_transform |= has(view, "transform");
    if (const auto encoding = view.find("encoding")) {
      for (const Value channel : encoding->members()) {
        if (has(channel, "field")) channels.try_emplace(channel.key(), channel);
      }
    }
    if (const auto inner = view.find("spec")) include(*inner);
    for (const std::string_view key : {"layer", "concat", "hconcat", "vconcat"}) {
      if (!has(view, key)) continue;
      for (const Value inner : view[key].elements()) include(inner);
    }
  }

  /// A field's name escapes its dots and brackets.
  std::string field(std::string_view channel) const {
    std::string name(channels.contains(channel) ? text_of(channels.at(channel), "field") : "");
    std::erase(name, '\\');
    return name;
  }

  bool is_quantity(std::string_view channel) const {
    if (!channels.contains(channel)) return false;
    return text_of(channels.at(channel), "type") == "quantitative" || has(channels.at(channel), "aggregate");
  }
};

/// The longest list among the chart's data: any others draw rules and labels.
Value records_of(const Chart& chart, Value root, std::vector<std::string>& notes) {
  std::vector<Value> lists;
  for (const Value source : chart.data) {
    const std::string_view name = text_of(source, "name");
    const bool is_named = has(root, "datasets") && has(root["datasets"], name);
    if (has(source, "values") || is_named) lists.push_back(is_named ? root["datasets"][name] : source["values"]);
  }
  if (lists.empty()) root.fail("the chart has no inline records; read the data file that it names instead");
  const Value longest = std::ranges::max(lists, {}, &Value::size);
  if (std::ranges::any_of(lists, [&](Value list) { return list.elements().first != longest.elements().first; })) {
    notes.push_back(text::format("The chart has several lists of records; only {} is read.", longest.path()));
  }
  return longest;
}

// An axis title is never taken for the unit: a chart may scale its values, or be mislabelled.
void apply_encoding(const Chart& chart, const Header& header, Options& options) {
  const auto is_free = [&](const std::string& field) {
    return std::ranges::count(header, field, &Column::title) > 0 && std::ranges::count(options.axes, field) == 0 &&
           std::ranges::count(options.values, field) == 0;
  };
  for (const std::string_view channel : {"y", "x", "color", "theta"}) {
    if (!options.values.empty() || !chart.is_quantity(channel)) continue;
    if (!is_free(chart.field(channel))) break;  // a transform makes it
    options.values = {chart.field(channel)};
  }
  for (const std::string_view channel : {"color", "shape", "strokeDash", "fill", "stroke", "xOffset", "yOffset"}) {
    const bool names_series = !chart.is_quantity(channel) && is_free(chart.field(channel));
    if (options.series.empty() && names_series) options.series = chart.field(channel);
  }
}

results::Run read(Value root, const Source& source) {
  Chart chart;
  std::vector<std::string> notes;
  if (root.kind() == Kind::object) chart.include(root);
  if (chart.has_transform) notes.emplace_back("The chart's transforms are not applied.");
  Records records(root.kind() == Kind::object ? records_of(chart, root, notes) : root);
  Options options = source.options;
  apply_encoding(chart, records.header(), options);
  records.next();
  std::vector<std::string> plotted;
  for (const std::string_view channel : {"x", "y", "row", "column", "facet", "detail"})
    plotted.push_back(chart.field(channel));
  results::Run run = read_plain_rows(records, options, plotted);
  run.notes.insert(run.notes.end(), notes.begin(), notes.end());
  return run;
}

bool recognizes(Value root) {
  if (root.kind() == Kind::array) return root.size() > 0;
  return text_of(root, "$schema").find("vega-lite") != std::string_view::npos || has(root, "encoding") ||
         has(root, "layer") || has(root, "datasets");
}

}  // namespace

const DocumentFormat vega_lite{.recognizes = recognizes, .read = read};

}  // namespace wg::import
