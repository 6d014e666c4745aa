#include "cli/run_shared_out.hpp"

#include <filesystem>
#include <set>

#include "driver/provenance.hpp"
#include "driver/schedule.hpp"
#include "fleet/merge.hpp"
#include "import/load.hpp"
#include "support/text.hpp"

namespace wg::cli {
namespace {

using results::Case;
using results::Run;

std::string point_of(const Case& measured) { return verdict::CaseName::of(measured).point(); }

void require_same_method(const Run& earlier, const driver::Campaign& campaign, const std::string& file) {
  const auto refuse = [&](const std::string& how) {
    throw InputError(text::format("cannot resume {}: it was measured {}", file, how));
  };
  if (earlier.tool != Run{}.tool) return;
  if (earlier.commit != driver::new_run(campaign.programs.front()).commit) {
    refuse(text::format("at commit '{}'", earlier.commit));
  }
  for (const Case& each : earlier.cases) {
    const auto asked = each.too_long_for_burst ? results::Mode::burst : each.mode.value_or(campaign.settings.mode);
    if (asked != campaign.settings.mode) refuse(text::format("in {} mode", name(asked)));
    if (each.timer != results::Timer::host && each.cache && each.cache != campaign.settings.cache) {
      refuse(text::format("with a {} cache", name(*each.cache)));
    }
  }
}

/// What `file` holds, less the points that are still to be measured and have a case that is unfinished or invalid.
Run finished_part(const std::string& file, const driver::Campaign& campaign, const std::set<std::string>& wanted) {
  if (file.empty() || !std::filesystem::exists(file)) return {};
  Run earlier = import::load(file);
  require_same_method(earlier, campaign, file);
  std::set<std::string> open;
  for (const Case& each : earlier.cases) {
    if (each.status == results::Status::invalid || driver::is_unfinished(each)) open.insert(point_of(each));
  }
  std::erase_if(earlier.cases,
                [&](const Case& each) { return open.contains(point_of(each)) && wanted.contains(point_of(each)); });
  return earlier;
}

}  // namespace

std::vector<protocol::Point> my_points(fleet::Spread& spread, const driver::Campaign& campaign) {
  std::vector<protocol::Point> points = driver::points_of(campaign);
  std::erase_if(points, [mine = spread.my_share(fleet::keys_of(points))](const auto& point) {
    return !mine(driver::key_of(point));
  });
  return points;
}

Run measure_shared_out(fleet::Spread& spread, const driver::Campaign& campaign,
                       const std::vector<protocol::Point>& points, const std::string& earlier_file,
                       const driver::Watch& watch) {
  const std::vector<std::string> keys = fleet::keys_of(points);
  std::set<std::string> wanted(keys.begin(), keys.end());
  const Run earlier = finished_part(earlier_file, campaign, wanted);
  for (const Case& each : earlier.cases) wanted.erase(point_of(each));

  const auto with_earlier = [&](Run fresh) {
    std::erase_if(fresh.cases, [&](const Case& each) {
      return !wanted.contains(point_of(each)) && each.status != results::Status::failed;
    });
    Run whole = earlier;
    fleet::absorb(whole, std::move(fresh));
    fleet::put_in_order(whole, keys);
    whole.shard = spread.shard();
    return whole;
  };
  const auto watch_whole = [&](driver::Progress progress) {
    if (progress.snapshot) progress.snapshot = [&, fresh = progress.snapshot] { return with_earlier(fresh()); };
    watch(progress);
  };
  return with_earlier(
      spread.measure(campaign, [&](const std::string& point) { return wanted.contains(point); }, watch_whole));
}

}  // namespace wg::cli
