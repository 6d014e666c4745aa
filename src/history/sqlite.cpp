#include "history/sqlite.hpp"

#include <sqlite3.h>

#include <filesystem>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::history {
namespace {

constexpr int patience_ms = 10 * 60 * 1000;  // with other processes that hold the file

}  // namespace

Database::Database(std::string path, IfAbsent if_absent) : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  if (path_.empty()) throw InputError("the history's file name is empty");
  // A reader opens for writing too, where it may: it has to undo what a killed writer left.
  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (if_absent == IfAbsent::create ? SQLITE_OPEN_CREATE : 0);
  sqlite3* handle = nullptr;
  // Made absolute, since SQLite gives names such as ":memory:" and "file:x" a meaning of their own.
  const int code = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  check(code);
  sqlite3_busy_timeout(handle, patience_ms);
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  if (code == SQLITE_NOTADB) throw InputError(path_ + " is not a Warpgauge history");
  const int system_error = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(handle_.get()) : 0;
  throw InputError(text::format("{}: {}{}", path_, sqlite3_errmsg(handle_.get()),
                                system_error != 0 ? ": " + std::generic_category().message(system_error) : ""));
}

void Database::execute(const char* sql) { check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr)); }

std::int64_t Database::integer(const char* sql) {
  Statement query(*this, sql);
  return query.next() ? query.integer(0) : 0;
}

Statement::Statement(Database& database, const char* sql) : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql, -1, &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::next() {
  const int code = sqlite3_step(handle_.get());
  database_->check(code);
  return code == SQLITE_ROW;
}

bool Statement::is_null(int column) const { return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL; }
std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }
double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string Statement::text(int column) const {
  const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(handle_.get(), column)};
}

void Statement::reset() { sqlite3_reset(handle_.get()); }
void Statement::bind(int place, std::int64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), place, value));
}
void Statement::bind(int place, double value) { database_->check(sqlite3_bind_double(handle_.get(), place, value)); }

void Statement::bind(int place, std::string_view value) {
  const char* const bytes = value.empty() ? "" : value.data();  // a null pointer would be stored as NULL
  database_->check(sqlite3_bind_text64(handle_.get(), place, bytes, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

}  // namespace wg::history
