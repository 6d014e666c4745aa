#include "import/tables/roles.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "import/tables/profile.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

constexpr std::size_t max_series = 256;

using Columns = std::vector<std::size_t>;

class Assigner {
 public:
  Assigner(Rows& rows, const Options& options, const std::vector<std::string>& known_axes)
      : header_(rows.header()), options_(options), profiles_(profile_columns(rows)), unit_(given_unit(options.unit)) {
    std::set<std::string_view> titles;
    for (std::size_t column = 0; column < header_.size(); ++column) {
      const Column& title = header_[column];
      if (title.title.empty() || title.key == "unnamed0") continue;  // pandas' index
      if (!titles.insert(title.title).second) throw InputError("two columns are titled \"" + title.title + "\"");
      profiles_[column].names_setting |= !options.values.empty() && std::ranges::count(known_axes, title.title) > 0;
      free_.push_back(column);
    }
  }

  Roles assign() {
    for (const std::string& name : options_.axes) roles_.axes.push_back(take_named(name, "--axes"));
    Columns values;
    for (const std::string& name : options_.values) values.push_back(take_named(name, "--values"));
    if (!options_.speedup.empty()) roles_.speedup = take_named(options_.speedup, "--speedup");
    roles_.series = options_.series.empty() ? take_text({"variant", "series", "provider", "impl", "implementation"})
                                            : take_named(options_.series, "--series");
    roles_.benchmark = take_text({"benchmark", "name", "kernel", "kernelname", "test"});
    roles_.unit =
        take_first([&](std::size_t at) { return header_[at].key.ends_with("unit") && profiles_[at].holds_units; });
    take_first(
        [&](std::size_t at) { return is_one_of(header_[at].key, {"run", "runid", "rep", "repetition", "trial"}); });

    if (values.empty()) values = titled_values();
    if (values.empty()) values = untitled_values();
    if (values.size() > max_series) {
      throw InputError(text::format("more than the limit of {} series", max_series));
    }
    for (const std::size_t column : values) add_value(column, values);
    for (const std::size_t column : free_) assign_rest(column);
    return std::move(roles_);
  }

 private:
  template <class Test>
  Columns free_where(Test test) const {
    Columns found;
    std::ranges::copy_if(free_, std::back_inserter(found), [&](std::size_t at) { return test(profiles_[at]); });
    return found;
  }

  template <class Test>
  ColumnIndex take_first(Test test) {
    const auto found = std::ranges::find_if(free_, test);
    if (found == free_.end()) return std::nullopt;
    const std::size_t column = *found;
    free_.erase(found);
    return column;
  }

  ColumnIndex take_text(std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      const auto found =
          take_first([&](std::size_t at) { return header_[at].key == key && !profiles_[at].is_numeric; });
      if (found) return found;
    }
    return std::nullopt;
  }

  std::size_t take_named(const std::string& name, std::string_view option) {
    auto found = take_first([&](std::size_t at) { return header_[at].title == name; });
    if (!found) found = take_first([&](std::size_t at) { return key_of(header_[at].title) == key_of(name); });
    if (!found) found = take_first([&](std::size_t at) { return key_of(profiles_[at].name) == key_of(name); });
    if (found) return *found;
    throw InputError(text::format("{}: no column \"{}\" is free; the columns are {}", option, name, header_.titles()));
  }

  /// Times if there are any, else rates. Of a series' mean, median and so on, the best stands for it.
  Columns titled_values() const {
    const bool has_unit = unit_ || roles_.unit;

    const auto names_time = [&](const Profile& p) {
      return !p.unit && p.names_time && !p.names_outcome && p.is_numeric;
    };
    Columns found = free_where(
        [&](const Profile& p) { return !p.names_setting && (p.unit ? p.unit->is_time() : has_unit && names_time(p)); });
    if (found.empty()) found = free_where([&](const Profile& p) { return p.unit && !p.unit->is_time(); });
    if (found.empty()) found = free_where([](const Profile& p) { return p.has_units; });
    if (found.empty()) found = free_where(names_time);
    if (found.empty() && (!unit_ || !unit_->is_time()))
      found = free_where([](const Profile& p) { return p.names_rate; });

    std::map<std::string_view, Statistic> best;
    for (const std::size_t at : found) {
      Statistic& statistic = best.try_emplace(profiles_[at].stem, Statistic::other).first->second;
      statistic = std::min(statistic, profiles_[at].statistic);
    }
    std::erase_if(found, [&](std::size_t at) { return profiles_[at].statistic != best[profiles_[at].stem]; });
    return found;
  }

  /// Triton's layout: parameters, which are whole numbers or text, then a column for each series.
  Columns untitled_values() {
    Columns found = free_where([](const Profile& p) { return p.is_numeric && !p.names_outcome; });
    const bool has_outcomes = !free_where([](const Profile& p) { return p.names_outcome; }).empty();
    if (found.empty()) throw InputError("no column holds times or rates; the columns are " + header_.titles());
    if (!options_.axes.empty() || (found.size() == 1 && !has_outcomes)) return found;

    const bool all_have_points = profiles_[found.front()].has_point;
    if (found.size() > 1 && found.front() == free_.front() && !roles_.benchmark && !roles_.series)
      found.erase(found.begin());
    const auto is_whole = [&](std::size_t at) {
      return !profiles_[at].has_fraction && (all_have_points || !profiles_[at].has_point);
    };
    const auto first = found.size() > 1 ? std::ranges::find_if_not(found, is_whole) : found.begin();
    const auto casts_doubt = [&](std::size_t later) {
      return !profiles_[later].has_point || (profiles_[*first].is_sweep && profiles_[later].has_noise);
    };
    if (first == found.end() || std::any_of(first + 1, found.end(), casts_doubt) ||
        (has_outcomes && profiles_[*first].is_sweep)) {
      throw InputError(text::format("cannot tell parameters from results among {}; give --axes or --values{}",
                                    header_.titles(), unit_ ? "" : ", and --unit"));
    }
    found.erase(found.begin(), first);
    roles_.notes.push_back(
        text::format("Results start at the column \"{}\"; --axes says otherwise.", header_[found[0]].title));
    return found;
  }

  void add_value(std::size_t column, const Columns& all) {
    std::erase(free_, column);
    const Profile& profile = profiles_[column];
    ValueColumn value{.column = column, .variant = profile.name, .unit = profile.unit};
    if (profile.unit && unit_ && profile.unit != unit_) {
      roles_.notes.push_back(text::format("\"{}\" states its unit, so --unit does not apply.", header_[column].title));
    }
    if (!value.unit && !profile.has_units && !roles_.unit) {
      if (!unit_) {
        throw InputError(text::format("the column \"{}\" states no unit; give it, as in --unit ms or --unit GB/s",
                                      header_[column].title));
      }
      value.unit = unit_;
    }
    const auto has_name = [&](std::size_t at) { return profiles_[at].name == profile.name; };
    if (std::ranges::count_if(all, has_name) > 1) value.variant = header_[column].title;
    if (all.size() == 1 && (roles_.series || profile.stem.empty())) value.variant.clear();
    roles_.values.push_back(std::move(value));
  }

  void assign_rest(std::size_t column) {
    const Profile& profile = profiles_[column];
    const bool is_statistic = profile.statistic != Statistic::mean;
    const auto owns = [&](const ValueColumn& value) { return profiles_[value.column].stem == profile.stem; };
    const bool has_owner = std::ranges::any_of(roles_.values, owns);
    const bool is_result = profile.unit || profile.names_outcome || (profile.names_time && profile.has_fraction) ||
                           (is_statistic && (has_owner || profile.stem.empty()));
    const bool is_figure = profile.is_numeric || profile.is_empty;
    if (options_.axes.empty() && (!is_figure || profile.names_setting || !(is_result || profile.has_noise)))
      return roles_.axes.push_back(column);
    if (!is_figure) return roles_.facts.push_back(column);

    MetricColumn metric{.column = column, .name = header_[column].title};
    const bool stands_as_parameter = profile.is_round && column < roles_.values.front().column;
    metric.may_be_parameter =
        options_.axes.empty() ? !is_result || stands_as_parameter : !is_result && !profile.has_fraction;
    if (profile.unit) metric.unit = *profile.unit;
    if (profile.unit && !profile.name.empty()) metric.name = profile.name;
    for (ValueColumn& value : roles_.values) {
      if (has_owner && !owns(value)) continue;
      const bool is_own = has_owner || roles_.values.size() == 1;
      if (profile.statistic == Statistic::deviation && is_own && value.unit && metric.unit.name == value.unit->name) {
        value.deviation = metric;
      } else {
        value.metrics.push_back(metric);
      }
    }
  }

  const Header& header_;
  const Options& options_;
  std::vector<Profile> profiles_;
  std::optional<Unit> unit_;
  Columns free_;  // without a role so far
  Roles roles_;
};

}  // namespace

Roles assign_roles(Rows& rows, const Options& options, const std::vector<std::string>& known_axes) {
  return Assigner(rows, options, known_axes).assign();
}

}  // namespace wg::import
