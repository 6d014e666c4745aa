#include "history/commits.hpp"

#include "driver/process.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::history {

std::optional<Commit> find_commit(const std::string& revision) try {
  constexpr std::string_view dirty = "-dirty";
  constexpr double time_limit = 60;
  const bool is_dirty = revision.ends_with(dirty);
  const std::string clean = revision.substr(0, revision.size() - (is_dirty ? dirty.size() : 0));
  if (clean.empty() || clean.starts_with('-')) return std::nullopt;

  // A warning may come first, so the answer is marked by a NUL before each field.
  const driver::Finished log =
      driver::run_to_end({.arguments = {"git", "log", "-1", "--no-show-signature", "--abbrev=12",
                                        "--format=%x00%h%x00%ct%x00%s", clean + "^{commit}", "--"}},
                         time_limit);
  const auto fields = text::split(log.output, '\0');
  if (!log.exit.succeeded() || fields.size() != 4) return std::nullopt;
  const std::string id(fields[1]);
  const driver::Finished count =
      driver::run_to_end({.arguments = {"git", "rev-list", "--count", id, "--"}}, time_limit);
  return Commit{.id = id + std::string(is_dirty ? dirty : ""),
                .subject = std::string(text::trim(fields[3])),
                .time = text::to_integer(fields[2]).value_or(0),
                .depth = text::to_integer(text::trim(count.output)).value_or(0)};
} catch (const InputError&) {
  return std::nullopt;  // git is not installed
}

}  // namespace wg::history
