#include "cli/completion.hpp"

#include "support/text.hpp"

namespace wg::cli {
namespace {

std::string bash_script(const std::vector<Vocabulary>& commands) {
  std::string cases;
  for (const Vocabulary& each : commands) {
    cases += text::format("      '{}') seen=$line subcommands='{}' options='--{}' ;;\n", text::join(each.command, " "),
                          text::join(each.subcommands, " "), text::join(each.options, " --"));
  }
  return text::format(R"(_warpgauge() {{
  local word line seen= subcommands options current=${{COMP_WORDS[COMP_CWORD]}}
  for word in '' "${{COMP_WORDS[@]:1:$((COMP_CWORD - 1))}}"; do
    line=${{seen:+$seen }}$word
    case $line in
{}    esac
  done
  if [[ $current == -* ]]; then subcommands=$options; fi
  COMPREPLY=($(compgen -W "$subcommands" -- "$current"))
}}
complete -o default -F _warpgauge warpgauge
)",
                      cases);
}

std::string fish_script(const std::vector<Vocabulary>& commands) {
  std::string script;
  for (const Vocabulary& each : commands) {
    std::vector<std::string> conditions{"true"};
    for (const std::string& word : each.command) conditions.push_back("__fish_seen_subcommand_from " + word);
    const std::string subcommands = text::join(each.subcommands, " ");
    if (!subcommands.empty()) conditions.push_back("not __fish_seen_subcommand_from " + subcommands);
    const std::string start = text::format("complete -c warpgauge -n '{}'", text::join(conditions, "; and "));
    script += text::format("{} -l {}\n", start, text::join(each.options, " -l "));
    if (!subcommands.empty()) script += text::format("{} -f -a '{}'\n", start, subcommands);
  }
  return script;
}

}  // namespace

std::string completion_script(Shell shell, const std::vector<Vocabulary>& commands) {
  if (shell == Shell::fish) return fish_script(commands);
  return (shell == Shell::zsh ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + bash_script(commands);
}

}  // namespace wg::cli
