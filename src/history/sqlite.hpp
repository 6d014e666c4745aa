// SQLite's objects, owned. Every failure is an InputError that names the file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace wg::history {

class Database {
 public:
  enum class IfAbsent { create, fail };
  Database(std::string path, IfAbsent if_absent);

  /// A transaction that is still open when the database goes is rolled back.
  void execute(const char* sql);
  /// The first column of the first row.
  std::int64_t integer(const char* sql);

  const std::string& path() const { return path_; }

 private:
  friend class Statement;
  void check(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(Database& database, const char* sql);

  /// Starts the statement anew with these parameters.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    int place = 0;
    (bind(++place, values), ...);
    return *this;
  }
  /// Runs to the next row. False at the end.
  bool next();

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;

 private:
  void reset();
  void bind(int place, std::int64_t value);
  void bind(int place, double value);  // NaN is stored as NULL
  void bind(int place, std::string_view value);

  Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace wg::history
