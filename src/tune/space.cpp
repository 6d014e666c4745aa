#include "tune/space.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::tune {

Space::Space(std::vector<Parameter> parameters) : parameters_(std::move(parameters)) {
  for (Parameter& parameter : parameters_) {
    if (std::ranges::count(parameters_, parameter.name, &Parameter::name) > 1) {
      throw InputError(text::format("the parameter {} is given twice", parameter.name));
    }
    std::set<std::string> seen;
    std::erase_if(parameter.values, [&](const std::string& value) { return !seen.insert(value).second; });
    strides_.push_back(size_);
    size_ *= parameter.values.size();
    if (size_ > largest) throw InputError(text::format("there are more than {} candidates", largest));
  }
}

std::uint64_t Space::digit(Candidate candidate, std::size_t parameter) const {
  return candidate / strides_[parameter] % parameters_[parameter].values.size();
}

results::Labels Space::values(Candidate candidate) const {
  results::Labels labels;
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    labels.push_back({parameters_[i].name, parameters_[i].values[digit(candidate, i)]});
  }
  return labels;
}

results::Labels Space::macros(Candidate candidate) const {
  results::Labels labels = values(candidate);
  std::erase_if(labels, [&](const results::Label& label) {
    return !std::ranges::find(parameters_, label.name, &Parameter::name)->is_macro;
  });
  return labels;
}

std::vector<Candidate> Space::neighbours(Candidate candidate, std::size_t parameter) const {
  const Candidate first = candidate - digit(candidate, parameter) * strides_[parameter];
  std::vector<Candidate> line;
  for (std::uint64_t value = 0; value < parameters_[parameter].values.size(); ++value) {
    if (const Candidate other = first + value * strides_[parameter]; other != candidate) line.push_back(other);
  }
  return line;
}

std::vector<Candidate> Space::neighbours(Candidate candidate) const {
  std::vector<Candidate> all;
  for (std::size_t i = 0; i < parameters_.size(); ++i)
    std::ranges::copy(neighbours(candidate, i), std::back_inserter(all));
  return all;
}

/// A Feistel network permutes the numbers of 2 * `half` bits. Applied until it lands in the space, it permutes that.
Candidate Space::scattered(std::uint64_t position) const {
  const auto half = static_cast<unsigned>(std::bit_width(size_) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    for (std::uint64_t round = 0; round < 4; ++round) {
      position = (position & mask) << half | ((position >> half ^ hash_of(position & mask, round)) & mask);
    }
  } while (position >= size_);
  return position;
}

std::string spell(const results::Labels& values) {
  std::vector<std::string> words;
  for (const results::Label& each : values) words.push_back(each.name + "=" + each.value);
  return text::join(words, " ");
}

}  // namespace wg::tune
