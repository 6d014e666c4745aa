// The trials so far, kept in a file, from which an interrupted search is resumed.
#pragma once

#include <deque>

#include "support/clock.hpp"
#include "tune/search.hpp"

namespace wg::tune {

class Journal {
 public:
  struct Entry {
    std::string search;  // a hash of all that the trial depends on, the candidate apart
    Candidate candidate = 0;
    Trial trial;
  };

  /// One with no file.
  Journal() = default;
  /// Reads the file if there is one. Throws InputError if that is no journal, or if it cannot be written.
  explicit Journal(std::string path);

  /// Each trial of an earlier run is given out once, in order.
  std::optional<Trial> recall(const std::string& search, Candidate candidate);
  /// Saves about once a second.
  void note(Entry entry);

  std::string text() const;
  /// Takes another journal's text() as the trials of an earlier run. Throws InputError.
  void absorb(std::string text);

  void save() const;
  void remove() const;

  int recalled() const { return recalled_; }

 private:
  std::string path_;
  std::vector<Entry> entries_;
  std::map<std::pair<std::string, Candidate>, std::deque<Trial>> earlier_;
  int recalled_ = 0;
  Occasionally now_and_then_;
};

}  // namespace wg::tune
