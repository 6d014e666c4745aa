#include "import/formats/plain_table.hpp"

#include <algorithm>

#include "import/case_set.hpp"
#include "import/tables/plain_header.hpp"
#include "import/tables/profile.hpp"
#include "import/tables/roles.hpp"
#include "import/values.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

bool is_vendor_library(std::string_view variant) {
  return is_one_of(key_of(variant), {"cublas", "cublaslt", "cudnn", "cub", "cusparse", "cusparselt", "cufft", "rocblas",
                                     "hipblas", "hipblaslt"});
}

/// "cublas" for "perf_norm_to_cublas" or "speedup vs cublas".
std::string_view rival_in(std::string_view title) { return title.substr(title.find_last_of("_ ") + 1); }

class Reader {
 public:
  Reader(Rows& rows, const Options& options, const std::vector<std::string>& known_axes)
      : rows_(rows), roles_(assign_roles(rows, options, known_axes)), axes_were_given_(!options.axes.empty()) {}

  results::Run read() {
    do {
      if (is_total_row()) {
        roles_.notes.emplace_back("The last row is a total, and is left out.");
        break;
      }
      read_row();
      ++row_count_;
    } while (rows_.next());
    return cases_.finish({.tool = "table", .notes = std::move(roles_.notes)});
  }

 private:
  bool is_total_row() const { return row_count_ > 1 && is_total(rows_.text(0)) && rows_.is_last(); }

  void read_row() {
    axes_.clear();
    for (const std::size_t column : roles_.axes) {
      const std::string_view value = rows_.parameter(column);
      if (!value.empty()) axes_.push_back({.name = rows_.header()[column].title, .value = value});
    }
    const std::string_view benchmark = rows_.text(roles_.benchmark);
    Identity identity{.benchmark = benchmark.empty() ? "table" : benchmark, .axes = axes_};
    const auto identity_of = [&](const ValueColumn& value) -> const Identity& {
      identity.variant = roles_.series ? rows_.text(roles_.series) : value.variant;
      if (roles_.series && !value.variant.empty()) {
        identity.variant = variant_.assign(identity.variant).append("/").append(value.variant);
      }
      return identity;
    };
    tickets_.clear();
    for (const ValueColumn& value : roles_.values) tickets_.push_back(cases_.announce(identity_of(value)));
    auto ticket = tickets_.begin();
    for (const ValueColumn& value : roles_.values) read_value(value, identity_of(value), *ticket++);
  }

  bool is_reference(std::string_view variant) {
    constexpr std::size_t most_remembered = 8;
    const auto known =
        std::ranges::find(vendors_, variant, [](const auto& each) -> std::string_view { return each.first; });
    if (known != vendors_.end()) return known->second;
    if (vendors_.size() == most_remembered) vendors_.clear();
    return vendors_.emplace_back(variant, is_vendor_library(variant)).second;
  }

  const Unit& stated_unit(std::size_t column, std::string_view spelling) {
    if (spelling != unit_spelling_ || spelling.empty()) {
      const auto unit = parse_unit(spelling);
      if (!unit) rows_.fail(column, text::format("expected a unit of time or a rate, found \"{}\"", spelling));
      unit_ = *unit;
      unit_spelling_ = spelling;
    }
    return unit_;
  }

  void read_value(const ValueColumn& value, const Identity& identity, CaseSet::Ticket ticket) {
    CaseSet::Entry entry = cases_.open(identity, ticket);
    if (entry.is_new()) entry->is_reference = is_reference(identity.variant);
    std::string_view figure = rows_.text(value.column);
    if (is_missing(figure)) {
      if (entry.is_new() && value.unit) set_unit(entry, *value.unit);
      return entry.skip(figure.empty() ? "the cell is empty" : figure);
    }
    std::string_view spelling = rows_.text(roles_.unit);
    const bool has_own_unit = !is_digit(figure.back()) && figure.back() != '.' && starts_with_number(figure);
    if (has_own_unit) std::tie(figure, spelling) = split_figure(figure);
    const double number = rows_.amount_in(figure, value.column);
    const Unit& unit = value.unit && !has_own_unit
                           ? *value.unit
                           : stated_unit(has_own_unit ? value.column : roles_.unit.value_or(value.column), spelling);
    const double mean = number / unit.divisor;

    if (entry->rounds.empty()) set_unit(entry, unit);
    if (entry->unit != unit.name) rows_.fail(value.column, "an earlier row gives this case in " + entry->unit);
    add_figures(value, entry);
    if (value.deviation) {
      auto deviation = known_spread(rows_.number(value.deviation->column));
      if (deviation) *deviation /= value.deviation->unit.divisor;
      entry.add_round({.busy = {.mean = mean, .sd = deviation}});
    } else {
      entry.add_value(mean);
    }
    if (roles_.speedup) add_rival(identity, mean, unit);
  }

  static void set_unit(const CaseSet::Entry& entry, const Unit& unit) {
    entry->unit = unit.name;
    entry->higher_is_better = !unit.is_time();
  }

  void add_figures(const ValueColumn& value, CaseSet::Entry& entry) {
    const bool is_repetition = !entry->rounds.empty();
    for (const MetricColumn& metric : value.metrics) {
      const auto number = rows_.number(metric.column);
      if (!number) continue;
      if (is_repetition && metric.may_be_parameter) {
        const auto earlier = std::ranges::find(entry->metrics, metric.name, &results::Metric::name);
        if (earlier != entry->metrics.end() && earlier->value != *number) report_difference(metric.column, entry);
      }
      entry.add_metric(metric.name, *number / metric.unit.divisor, metric.unit.name);
    }
    for (const std::size_t column : roles_.facts) {
      const std::string& name = rows_.header()[column].title;
      if (is_repetition && entry->extra->facts.find(name).value_or("") != rows_.text(column))
        report_difference(column, entry);
      entry.add_fact(name, rows_.text(column));
    }
  }

  void report_difference(std::size_t column, const CaseSet::Entry& entry) const {
    if (!axes_were_given_) {
      rows_.fail(column, "an earlier row has the same parameters but differs here; name the parameters with --axes");
    }
    entry.add_note("joins rows that differ in " + rows_.header()[column].title);
  }

  /// Each series' row implies the same one measurement of the rival, so only the first counts.
  void add_rival(Identity identity, double mean, const Unit& unit) {
    if (is_missing(rows_.text(roles_.speedup))) return;
    const double speedup = rows_.amount(*roles_.speedup);
    const double implied = unit.is_time() ? mean * speedup : mean / speedup;
    if (!is_amount(implied)) rows_.fail(*roles_.speedup, "this speedup implies no finite result");
    const std::string& title = rows_.header()[*roles_.speedup].title;
    identity.variant = rival_in(title);
    const CaseSet::Entry entry = cases_.open(identity);
    if (!entry.is_new()) return;
    entry->is_reference = true;
    set_unit(entry, unit);
    entry.add_fact("derived from", title);
    entry.add_value(implied);
  }

  Rows& rows_;
  Roles roles_;
  bool axes_were_given_;
  CaseSet cases_;
  std::size_t row_count_ = 0;
  std::vector<Axis> axes_;
  std::vector<CaseSet::Ticket> tickets_;
  std::string variant_, unit_spelling_;
  Unit unit_;
  std::vector<std::pair<std::string, bool>> vendors_;  // whether each recent variant is one
};

}  // namespace

results::Run read_plain_rows(Rows& rows, const Options& options, const std::vector<std::string>& known_axes) {
  return Reader(rows, options, known_axes).read();
}

results::Run read_plain_text(std::string_view text, TableStart start, const Options& options) {
  Sheet sheet(text, start, nullptr, options.decimal);
  bool has_rows = sheet.next();
  if (has_rows && is_units_row(sheet.cells())) {
    sheet.take_units();
    has_rows = sheet.next();
  }
  if (!has_rows) throw InputError("the table has no rows");
  return read_plain_rows(sheet, options);
}

}  // namespace wg::import
