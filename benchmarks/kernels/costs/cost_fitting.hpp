// Fits a cost model's numbers to timed plans, for the sake of picking the quickest plan of each shape.
#pragma once

#include <cstring>
#include <functional>
#include <iosfwd>
#include <span>
#include <vector>

namespace wg::benchmarks {

using Numbers = std::vector<double>;

// One problem, whose plans were timed.
struct TimedShape {
  std::vector<double> microseconds;
  std::function<std::vector<double>(const Numbers&)> predict;  // the same plans' microseconds
};

// Starts from `first`, and holds every fifth shape out. `report` is told how much longer the picks take than the
// quickest plans timed. Throws std::invalid_argument if there are too few shapes.
[[nodiscard]] Numbers fit_costs(const std::vector<TimedShape>& shapes, const Numbers& first, std::ostream& report);

// As C++, in braces.
void write_numbers(std::ostream& out, std::span<const double> numbers);

// `Costs` is a struct of doubles.
template <class Costs>
Numbers numbers_of(const Costs& costs) {
  Numbers numbers(sizeof costs / sizeof(double));
  std::memcpy(numbers.data(), &costs, sizeof costs);
  return numbers;
}

template <class Costs>
Costs costs_of(const Numbers& numbers) {
  Costs costs;
  std::memcpy(static_cast<void*>(&costs), numbers.data(), sizeof costs);
  return costs;
}

// `predict(plan, costs)` gives one plan's microseconds.
template <class Costs, class Plan, class Predict>
TimedShape timed_shape(std::vector<Plan> plans, std::vector<double> microseconds, Predict predict) {
  return {std::move(microseconds), [plans = std::move(plans), predict](const Numbers& numbers) {
            const auto costs = costs_of<Costs>(numbers);
            std::vector<double> predicted;
            predicted.reserve(plans.size());
            for (const Plan& plan : plans) predicted.push_back(predict(plan, costs));
            return predicted;
          }};
}

}  // namespace wg::benchmarks
