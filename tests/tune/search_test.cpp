#include "tune/search.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <random>
#include <set>

namespace wg::tune {
namespace {

Space space_of(const std::vector<int>& sides) {
  std::vector<Parameter> parameters;
  for (const int side : sides) {
    Parameter& parameter = parameters.emplace_back(Parameter{.name = "p" + std::to_string(parameters.size())});
    for (int value = 0; value < side; ++value) parameter.values.push_back(std::to_string(value));
  }
  return Space(parameters);
}

Measure each_by(std::function<Trial(Candidate)> trial) {
  return [trial = std::move(trial)](std::span<const Candidate> candidates, Effort /*effort*/) {
    std::vector<Trial> trials;
    for (const Candidate candidate : candidates) trials.push_back(trial(candidate));
    return trials;
  };
}

TEST(Space, ScattersEveryCandidateOnce) {
  EXPECT_TRUE(rc::check([] {
    const Space space = space_of(*rc::gen::container<std::vector<int>>(3, rc::gen::inRange(1, 8)));
    std::set<Candidate> seen;
    for (std::uint64_t position = 0; position < space.size(); ++position) seen.insert(space.scattered(position));
    RC_ASSERT(seen.size() == space.size());
    RC_ASSERT(*seen.rbegin() == space.size() - 1);
  }));
}

/// Each parameter has a best value, neighbouring ones trade off, and each candidate has its own 2% of luck.
std::vector<double> landscape(const Space& space, std::mt19937& random) {
  std::vector<double> best;
  for (const Parameter& parameter : space.parameters()) {
    best.push_back(std::uniform_real_distribution(0.0, static_cast<double>(parameter.values.size() - 1))(random));
  }
  std::vector<double> log_times;
  for (Candidate candidate = 0; candidate < space.size(); ++candidate) {
    double log_time = std::normal_distribution(0.0, 0.02)(random), last = 0;
    for (std::size_t i = 0; const results::Label& each : space.values(candidate)) {
      const double off = std::stod(each.value) - best[i++];
      log_time += 0.03 * off * off + 0.03 * (off + last) * (off + last);
      last = off;
    }
    log_times.push_back(log_time);
  }
  return log_times;
}

TEST(Search, ComesWithinAPercentOfTheBestThroughNoiseInFewerRoundsThanCandidates) {
  constexpr int spaces = 60;
  const Space space = space_of({4, 4, 4, 4, 2});
  int near = 0, rounds = 0;
  for (unsigned seed = 0; seed < spaces; ++seed) {
    std::mt19937 random(seed);
    const std::vector<double> truth = landscape(space, random);
    const Findings found = search(space, {}, each_by([&](Candidate candidate) {
                                    ++rounds;
                                    return Trial{.log_time = std::normal_distribution(truth[candidate], 0.005)(random)};
                                  }));
    near += truth[found.ranking.front()] <= std::ranges::min(truth) + 0.01 ? 1 : 0;
  }
  EXPECT_GE(near, 57);
  EXPECT_LT(rounds / spaces, space.size());
}

TEST(Search, FindsTheFewCandidatesThatWork) {
  const Findings found = search(space_of({10, 10, 10}), {}, each_by([](Candidate candidate) {
                                  if (candidate != 0 && candidate != 777)
                                    return Trial{.status = results::Status::skipped};
                                  return Trial{.log_time = candidate == 0 ? 1.0 : 0.0};
                                }));
  EXPECT_THAT(found.ranking, testing::ElementsAre(777, 0));
}

TEST(Search, StopsAtItsLimit) {
  const auto downhill = [](Candidate candidate) { return Trial{.log_time = -1e-3 * static_cast<double>(candidate)}; };
  const Findings found = search(space_of({100, 100, 100}), {.most_candidates = 50}, each_by(downhill));
  EXPECT_EQ(found.records.size(), 50);
  EXPECT_TRUE(found.reached_limit);
}

TEST(Search, CallsAParameterDeadOnlyIfItNeverMatters) {
  const Space space = space_of({2, 2, 2});
  const Findings found = search(
      space, {}, each_by([](Candidate candidate) {
        return Trial{.identity =
                         candidate % 2 == 0 ? "plain" : std::to_string(candidate % 4)};  // p1 matters where p0 is 1
      }));
  EXPECT_THAT(dead_parameters(space, found), testing::ElementsAre("p2"));
}

}  // namespace
}  // namespace wg::tune
