#include "sass/pages.hpp"

#include <algorithm>
#include <span>

#include "sass/occupancy.hpp"
#include "support/hash.hpp"
#include "support/json_fields.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::sass {
namespace {

using report::Align;

constexpr std::size_t operations_shown = 3;
constexpr std::size_t diffs_shown = 10;
constexpr std::size_t diff_lines_shown = 30;

void write_function(json::Writer& out, const Function& function) {
  const gpu::Code& code = function.entry.code;
  out.key("name").string(function.name).key("architecture").string(function.architecture);
  out.key("is_kernel").boolean(function.entry.is_kernel).key("code").string(to_hex(code.hash));
  out.key("registers").integer(code.registers).key("shared_bytes").integer(code.shared_bytes);
  out.key("stack_bytes").integer(code.stack_bytes).key("spill_bytes").integer(code.spill_bytes);
  out.key("instructions").integer(code.instructions);
}

std::string commonest(const Mix& mix, int instructions) {
  std::vector<std::string> words;
  for (const auto& [operation, count] : std::span(mix).first(std::min(mix.size(), operations_shown))) {
    words.push_back(operation + " " + units::percent(1.0 * count / instructions, 0));
  }
  return text::join(words, ", ");
}

std::string counts(const std::vector<Change>& changes) {
  std::map<Status, int> by_status;
  for (const Change& change : changes) ++by_status[change.status];
  std::vector<std::string> words;
  words.reserve(by_status.size());
  for (const auto& [status, count] : by_status) words.push_back(text::format("{} {}", count, name(status)));
  return text::join(words, ", ");
}

/// In Markdown each line starts with a diff's mark, so none can close the fence.
std::string diff_block(const std::vector<std::string>& diff, bool full, bool markdown) {
  const std::size_t shown = full ? diff.size() : std::min(diff.size(), diff_lines_shown);
  std::string block = markdown ? "```diff\n" : "";
  for (std::string line : std::span(diff).first(shown)) {
    std::erase(line, '`');
    block += text::printable(line) + "\n";
  }
  if (shown < diff.size()) block += text::format("@@ {} more lines: --full @@\n", diff.size() - shown);
  return block + (markdown ? "```\n" : "");
}

}  // namespace

std::vector<Profile> profiles_of(const Binary& binary, std::optional<int> threads) {
  constexpr int usual_threads = 256;
  std::vector<Profile> profiles;
  std::vector<const Function*> all;
  for (const Function& function : binary.functions()) {
    const gpu::Code& code = function.entry.code;
    const int block = threads.value_or(code.max_threads > 0 ? code.max_threads : usual_threads);
    const bool can_launch = function.entry.is_kernel && (code.max_threads == 0 || block <= code.max_threads);
    profiles.push_back({.function = &function,
                        .threads = block,
                        .occupancy = can_launch ? occupancy(code, function.architecture_number, block) : std::nullopt});
    all.push_back(&function);
  }
  binary.disassemble(all, [&](const Function& function, const Instructions& instructions) {
    profiles[static_cast<std::size_t>(&function - all.front())].mix = mix_of(instructions);
  });
  return profiles;
}

report::Table table_of(const std::vector<Profile>& profiles) {
  report::Table table{.columns = {{"arch"}}};
  for (const char* title : {"registers", "shared", "stack", "spills", "block", "occupancy", "instructions"})
    table.columns.push_back({title, Align::right});
  table.columns.insert(table.columns.end(), {{"mix"}, {"kernel"}});
  for (const auto& [function, mix, threads, filled] : profiles) {
    const gpu::Code& code = function->entry.code;
    table.rows.push_back(
        {{function->architecture},
         {std::to_string(code.registers)},
         {std::to_string(code.shared_bytes)},
         {std::to_string(code.stack_bytes)},
         {std::to_string(code.spill_bytes), code.spill_bytes > 0 ? report::Tone::bad : report::Tone::plain},
         {filled ? std::to_string(threads) : ""},
         {filled ? units::percent(*filled, 0) : ""},
         {std::to_string(code.instructions)},
         {commonest(mix, code.instructions)},
         {function->name}});
  }
  return table;
}

std::string to_json(const std::vector<Profile>& profiles) {
  json::Writer out(2);
  out.begin_object().key("kernels").begin_array();
  for (const Profile& profile : profiles) {
    write_function(out.begin_object(), *profile.function);
    json::write(out.key("block").integer(profile.threads).key("occupancy"), profile.occupancy);
    out.key("mix").begin_object();
    for (const auto& [operation, count] : profile.mix) out.key(operation).integer(count);
    out.end_object().end_object();
  }
  return out.end_array().end_object().finish();
}

report::Table table_of(const std::vector<Change>& changes) {
  report::Table table{.columns = {{"status"}, {"arch"}, {"what"}, {"kernel"}}};
  for (const Change& change : changes) {
    const Function& latest = change.latest();
    const bool has_new_name = change.old != nullptr && change.old->name != latest.name;
    table.rows.push_back({{std::string(name(change.status)),
                           change.is_same_computation() ? report::Tone::plain : report::Tone::doubtful},
                          {latest.architecture},
                          {text::join(change.summary, ", ")},
                          {(has_new_name ? change.old->name + " → " : "") + latest.name}});
  }
  return table;
}

std::string to_json(const std::vector<Change>& changes, const std::vector<std::string>& unmet) {
  json::Writer out(2);
  json::write(out.begin_object().key("unmet"), unmet);
  out.key("rows").begin_array();
  for (const Change& change : changes) {
    out.begin_object()
        .key("name")
        .string(change.latest().name)
        .key("architecture")
        .string(change.latest().architecture);
    json::write(out.key("status").string(name(change.status)).key("summary"), change.summary);
    for (const auto& [side, function] : {std::pair("old", change.old), std::pair("new", change.now)}) {
      if (function == nullptr) continue;
      write_function(out.key(side).begin_object(), *function);
      out.end_object();
    }
    json::write(out.key("diff"), change.diff);
    out.end_object();
  }
  return out.end_array().end_object().finish();
}

std::string describe(const report::Page& blank, const std::vector<Change>& changes,
                     const std::vector<std::string>& unmet, bool full, bool markdown) {
  std::string text;
  for (const Change& change : std::span(changes).first(full ? changes.size() : std::min(changes.size(), diffs_shown))) {
    if (change.diff.empty()) continue;
    report::Page title = blank;
    title.heading(change.latest().name + " on " + change.latest().architecture);
    text += title.text() + "\n" + diff_block(change.diff, full, markdown) + "\n";
  }
  report::Page page = blank;
  report::Table table = table_of(changes);
  if (!full)
    table.rows.resize(changes.size() -
                      static_cast<std::size_t>(std::ranges::count(changes, Status::identical, &Change::status)));
  table.drop_empty_columns();
  if (!table.rows.empty()) page.table(table);
  page.paragraph(counts(changes));
  for (const std::string& line : unmet) page.paragraph(line, report::Tone::bad);
  return text + page.text();
}

}  // namespace wg::sass
