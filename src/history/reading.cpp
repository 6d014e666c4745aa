#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <unordered_map>

#include "history/schema.hpp"
#include "history/store.hpp"
#include "results/fields.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::history {
namespace {

bool passes(const Trend& trend, const Filter& filter) {
  return trend.name.matches_any(filter.cases) &&
         text::lower_case(trend.device).find(text::lower_case(filter.device)) != std::string::npos;
}

/// Returns where each trend's number leads in `history.trends`.
std::unordered_map<std::int64_t, std::size_t> read_trends(Database& database, const Filter& filter, History& history) {
  std::unordered_map<std::int64_t, std::size_t> places;
  Statement row(database,
                "SELECT number, benchmark, variant, axes, device, method, unit, higher_is_better FROM trends "
                "ORDER BY number");
  while (row.next()) {
    Trend trend{.name = {row.text(1), row.text(2), json::from_text<results::Labels>(row.text(3))},
                .device = row.text(4),
                .method = row.text(5),
                .unit = row.text(6),
                .higher_is_better = row.integer(7) != 0};
    if (!passes(trend, filter)) continue;
    places.emplace(row.integer(0), history.trends.size());
    history.trends.push_back(std::move(trend));
  }
  return places;
}

Point point_of(const Statement& row, std::size_t run, const Database& database) {
  Point point{
      .run = static_cast<std::uint32_t>(run), .value = row.real(2), .code = static_cast<std::uint64_t>(row.integer(3))};
  if (point.value > 0 && std::isfinite(point.value)) return point;
  point.status = from_name<results::Status>(row.text(1)).value_or(results::Status::ok);
  if (point.status == results::Status::ok) throw InputError(database.path() + " is damaged: a point has no figure");
  return point;
}

}  // namespace

History load(const std::string& path, const Filter& filter) {
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    throw InputError(path + " does not exist; history add creates it");
  }
  Database database(path, Database::IfAbsent::fail);
  History history;
  if (!begin_reading(database)) return history;
  const auto places = read_trends(database, filter, history);

  Statement run(database,
                "SELECT number, commit_id, subject, substr(date, 1, 19) || 'Z', tool, setting FROM runs "
                "ORDER BY coalesce(commit_date, date), commit_depth, date, number");
  Statement point(database, "SELECT trend, status, value, code FROM points WHERE run = ?");
  while (run.next()) {
    StoredRun stored{.number = run.integer(0),
                     .commit = run.text(1),
                     .subject = run.text(2),
                     .date = run.text(3),
                     .tool = run.text(4),
                     .setting = json::from_text<results::Labels>(run.text(5))};
    for (point.with(stored.number); point.next();) {
      const auto place = places.find(point.integer(0));
      if (place == places.end()) continue;
      history.trends[place->second].points.push_back(point_of(point, history.runs.size(), database));
      ++stored.cases;
    }
    if (stored.cases > 0) history.runs.push_back(std::move(stored));
  }
  std::erase_if(history.trends, [](const Trend& trend) { return trend.points.empty(); });
  return history;
}

bool is_database(const std::string& path) {
  constexpr std::string_view magic = "SQLite format 3";
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == magic;
}

}  // namespace wg::history
