#include "cost_fitting.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <stdexcept>
#include <utility>
#include <valarray>

namespace wg::benchmarks {
namespace {

using Values = std::valarray<double>;  // one for each plan of a shape

constexpr std::size_t held_out_every = 5;
constexpr int passes = 60;
constexpr double contending = 0.15;   // a plan this much slower than its shape's best counts half
constexpr double outlying = 0.03;     // errors beyond this count linearly
constexpr double forgiven = 0.6;      // of the error that all plans of a shape share, and that changes no pick
constexpr double anchoring = 0.002;   // keeps numbers that the times say little about near their first values
constexpr double toss_up = 0.02;      // predictions this close might go either way
constexpr double final_ranking = 10;  // the weight of picking well, beside that of predicting well
constexpr double lengthy = 60;        // µs. Longer plans differ by less, are few among the samples, and count more
constexpr double damping = 0.01;

Values logarithms(const std::vector<double>& times) { return std::log(Values(times.data(), times.size())); }

// The normal equations of a weighted least-squares problem.
class LeastSquares {
 public:
  using Slopes = std::vector<std::pair<std::size_t, Values>>;  // of the errors, by each unknown that moves them

  explicit LeastSquares(std::size_t unknowns) : matrix_(unknowns, Numbers(unknowns)), right_(unknowns) {}

  // `pulls` are the weighted errors.
  void add(const Slopes& slopes, const Values& weights, const Values& pulls) {
    for (const auto& [row, slope] : slopes) {
      right_[row] -= (slope * pulls).sum();
      const Values weighted = slope * weights;
      for (const auto& [column, other] : slopes) matrix_[row][column] += (weighted * other).sum();
    }
  }

  Numbers solve() && {
    for (std::size_t pivot = 0; pivot < right_.size(); ++pivot) {
      for (std::size_t row = 0; row < right_.size(); ++row) {
        const double factor = row == pivot ? 0 : matrix_[row][pivot] / matrix_[pivot][pivot];
        right_[row] -= factor * right_[pivot];
        for (std::size_t column = pivot; column < right_.size(); ++column) {
          matrix_[row][column] -= factor * matrix_[pivot][column];
        }
      }
    }
    for (std::size_t row = 0; row < right_.size(); ++row) right_[row] /= matrix_[row][row];
    return right_;
  }

 private:
  std::vector<Numbers> matrix_;
  Numbers right_;
};

// Of the logarithms of the predictions, by those of the numbers.
LeastSquares::Slopes slopes_of(const TimedShape& shape, Numbers numbers, const Values& expected) {
  constexpr double nudge = 1e-4;
  LeastSquares::Slopes slopes;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double kept = std::exchange(numbers[i], numbers[i] * (1 + nudge));
    Values slope = (logarithms(shape.predict(numbers)) - expected) / nudge;
    if (slope.min() != 0 || slope.max() != 0) slopes.emplace_back(i, std::move(slope));
    numbers[i] = kept;
  }
  return slopes;
}

// Predictions should be right, above all for contenders. And the plans that they favour should be the quick ones.
void add_shape(LeastSquares& problem, const TimedShape& shape, const Numbers& numbers, double ranking) {
  const Values measured = logarithms(shape.microseconds);
  const Values expected = logarithms(shape.predict(numbers));
  const Values behind = measured - measured.min();
  const Values contention = 1.0 / (1.0 + std::pow(behind / contending, 3.0));
  Values errors = expected - measured;
  errors -= forgiven * (errors * contention).sum() / contention.sum();
  const Values weights = contention / std::sqrt(contention.sum() * (1.0 + std::pow(errors / outlying, 2.0)));

  Values chances = std::exp((expected.min() - expected) / toss_up);
  chances /= chances.sum();
  const Values regrets = (chances * behind).sum() - behind;
  const double importance = std::clamp(std::exp(measured.min()) / lengthy, 1.0, 10.0);
  problem.add(slopes_of(shape, numbers, expected), importance * (weights + ranking * chances),
              importance * (weights * errors + ranking * chances * regrets));
}

// Damped Gauss-Newton steps on the numbers' logarithms.
Numbers descend(const std::vector<TimedShape>& shapes, const Numbers& first) {
  Numbers numbers = first;
  for (int pass = 0; pass < passes; ++pass) {
    LeastSquares problem(numbers.size());
    for (const TimedShape& shape : shapes) add_shape(problem, shape, numbers, final_ranking * pass / passes);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const double moved = first[i] == 0 ? 0 : std::log(numbers[i] / first[i]);
      problem.add({{i, {1}}}, {anchoring + damping}, {anchoring * moved});
    }
    const Numbers step = std::move(problem).solve();
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] *= std::exp(std::clamp(step[i], -0.2, 0.2));
  }
  return numbers;
}

// How much longer the picks took than the quickest plans, as a geometric mean.
double percent_lost(const std::vector<TimedShape>& shapes, const Numbers& numbers) {
  double sum = 0;
  for (const auto& [microseconds, predict] : shapes) {
    const std::vector<double> predicted = predict(numbers);
    const auto pick = static_cast<std::size_t>(std::ranges::min_element(predicted) - predicted.begin());
    sum += std::log(microseconds[pick] / std::ranges::min(microseconds));
  }
  return 100 * std::expm1(sum / static_cast<double>(shapes.size()));
}

}  // namespace

Numbers fit_costs(const std::vector<TimedShape>& shapes, const Numbers& first, std::ostream& report) {
  if (shapes.size() < held_out_every) throw std::invalid_argument("a fit needs the times of five shapes or more");
  std::vector<TimedShape> fitted, held_out;
  for (std::size_t i = 0; i < shapes.size(); ++i)
    ((i + 1) % held_out_every == 0 ? held_out : fitted).push_back(shapes[i]);
  const Numbers numbers = descend(fitted, first);
  report.precision(3);
  for (const auto& [name, some] : {std::pair{"fitted", &fitted}, {"held out", &held_out}}) {
    report << some->size() << " shapes " << name << ": the picks lost " << percent_lost(*some, first)
           << "% before, and lose " << percent_lost(*some, numbers) << "% now.\n";
  }
  return numbers;
}

void write_numbers(std::ostream& out, std::span<const double> numbers) {
  out.precision(3);
  for (const double& number : numbers) out << (&number == numbers.data() ? "{" : ", ") << number;
  out << '}';
}

}  // namespace wg::benchmarks
