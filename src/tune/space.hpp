#pragma once

#include <cstdint>

#include "results/model.hpp"

namespace wg::tune {

struct Parameter {
  std::string name;
  std::vector<std::string> values;  // the first is the baseline's
  bool is_macro = false;
};

/// One value of each parameter, as a number in which each has a digit.
using Candidate = std::uint64_t;
inline constexpr Candidate baseline = 0;

class Space {
 public:
  static constexpr std::uint64_t largest = 1'000'000'000'000;

  /// Throws InputError.
  explicit Space(std::vector<Parameter> parameters);

  const std::vector<Parameter>& parameters() const { return parameters_; }
  std::uint64_t size() const { return size_; }

  results::Labels values(Candidate candidate) const;
  results::Labels macros(Candidate candidate) const;

  /// The candidates that differ from `candidate` in this parameter alone, or in any one.
  std::vector<Candidate> neighbours(Candidate candidate, std::size_t parameter) const;
  std::vector<Candidate> neighbours(Candidate candidate) const;

  /// Counting `position` from 0 to size() gives every candidate once, in a scattered order.
  Candidate scattered(std::uint64_t position) const;

 private:
  std::uint64_t digit(Candidate candidate, std::size_t parameter) const;

  std::vector<Parameter> parameters_;
  std::vector<std::uint64_t> strides_;
  std::uint64_t size_ = 1;
};

/// "threads=256 items=4"
std::string spell(const results::Labels& values);

}  // namespace wg::tune
