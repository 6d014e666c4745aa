// Gathers a file's rows into cases: rows with equal parameters are repetitions, and no others are merged.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "results/model.hpp"
#include "support/hash_index.hpp"

namespace wg::import {

inline constexpr std::size_t max_cases = 8'000'000;
inline constexpr std::size_t max_axes = 256;
inline constexpr std::size_t max_metrics = 16'384;  // of one case

struct Axis {
  std::string_view name, value;
};

struct Identity {
  std::string_view benchmark, variant;
  std::span<const Axis> axes;
  int device = 0;  // the tool's number for it
};

class CaseSet {
 public:
  /// One case. It is valid until the next call of `open`.
  class Entry {
   public:
    bool is_new() const { return is_new_; }
    results::Case* operator->() const { return &set_->cases_[index_]; }

    void add_round(results::Round&& round) const;
    /// A repetition of which only the value is known.
    void add_value(double value, int process = 0) const;
    /// One launch. Those of a process form one round.
    void add_launch(double value, int process = 0) const;
    /// The case keeps the mean of the finite values given under each name.
    void add_metric(std::string_view name, double value, std::string_view unit = "");
    /// The case keeps the first value given under each name.
    void add_fact(std::string_view name, std::string_view value) const;
    void add_note(std::string note) const;
    /// A failure outweighs any other repetition. A skip counts only if nothing was measured.
    void fail(std::string_view reason) const;
    void skip(std::string_view reason) const;

   private:
    friend CaseSet;
    Entry(CaseSet& set, std::size_t index, bool is_new) : set_(&set), index_(index), is_new_(is_new) {}
    const std::vector<std::uint32_t>& pools() const { return std::as_const(set_->progress_[index_])->pools; }
    void finish() const;

    CaseSet* set_;
    std::size_t index_;
    bool is_new_;
    std::size_t next_metric_ = 0;  // rows list their metrics in one order, so this is usually the one wanted
  };

  /// `model` holds what all cases share, such as their timer.
  explicit CaseSet(results::Case model = {}) : model_(std::move(model)) {}

  /// Finds the case or adds it. Throws InputError past the limits.
  Entry open(const Identity& identity) { return open(identity, announce(identity)); }

  /// The same in two steps. Among millions of cases, a search waits for memory for longer than a row takes to read, so
  /// a row with several cases announces all of them before it opens any.
  struct Ticket {
    std::uint64_t hash = 0;
  };
  Ticket announce(const Identity& identity);
  Entry open(const Identity& identity, Ticket ticket);

  void describe_device(int number, const results::Device& device) { devices_.try_emplace(number, device); }

  /// Moves the cases and their devices into `run`. If several devices were used, each case gets an axis for its own.
  results::Run finish(results::Run run);

 private:
  struct Progress {
    std::vector<std::uint32_t> metric_repeats;
    std::vector<std::uint32_t> pools;  // the rounds that gather launches, whose `sd` is still a sum of squares
  };

  void add_case(const Identity& identity);
  void list_devices(results::Run& run);

  results::Case model_;
  std::vector<results::Case> cases_;
  std::vector<Lazy<Progress>> progress_;
  HashIndex by_id_;
  std::map<int, results::Device> devices_;
  std::map<int, int> index_of_device_;  // has those in use
  std::string id_;                      // the latest, kept for its room
  std::size_t repeated_values_ = 0;
  bool has_repeated_names_ = false;
};

}  // namespace wg::import
