#include "history/schema.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::history {
namespace {

constexpr std::int64_t application_id = 0x57474849;  // "WGHI"
constexpr std::int64_t format_version = 1;

constexpr const char* tables = R"(
CREATE TABLE runs (
  number INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, date TEXT NOT NULL, tool TEXT NOT NULL,
  setting TEXT NOT NULL, commit_id TEXT NOT NULL, subject TEXT NOT NULL, commit_date TEXT, commit_depth INTEGER NOT NULL);
CREATE TABLE trends (
  number INTEGER PRIMARY KEY, key TEXT NOT NULL, device TEXT NOT NULL, method TEXT NOT NULL, unit TEXT NOT NULL,
  higher_is_better INTEGER NOT NULL, benchmark TEXT NOT NULL, variant TEXT NOT NULL, axes TEXT NOT NULL,
  UNIQUE (key, device, method, unit, higher_is_better));
CREATE TABLE points (
  run INTEGER NOT NULL REFERENCES runs, trend INTEGER NOT NULL REFERENCES trends, status TEXT NOT NULL, value REAL,
  code INTEGER NOT NULL, PRIMARY KEY (run, trend)) WITHOUT ROWID;
)";

bool has_tables(Database& database) {
  const std::int64_t id = database.integer("PRAGMA application_id");
  if (id == 0 && database.integer("SELECT count(*) FROM sqlite_master") == 0) return false;
  if (id != application_id) throw InputError(database.path() + " is a database, but not a Warpgauge history");
  if (const std::int64_t version = database.integer("PRAGMA user_version"); version != format_version) {
    throw InputError(
        text::format("{} has format version {}, and this Warpgauge reads version {}; install a newer Warpgauge",
                     database.path(), version, format_version));
  }
  return true;
}

}  // namespace

// The rollback journal stays, rather than a write-ahead log: it works on network disks, and leaves a single file.
void begin_writing(Database& database) {
  database.execute("PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE");
  if (has_tables(database)) return;
  database.execute(tables);
  database.execute(
      text::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, format_version).c_str());
}

bool begin_reading(Database& database) {
  database.execute("BEGIN");
  return has_tables(database);
}

}  // namespace wg::history
