// A command's options and action. It keeps CLI11, which is slow to compile, inside one source file.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/enum_names.hpp"
#include "support/error.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace wg::cli {

void parse_value(const std::string& text, std::string& value);
void parse_value(const std::string& text, double& value);  // "2%" is 0.02
void parse_value(const std::string& text, int& value);

template <NamedEnum E>
void parse_value(const std::string& text, E& value) {
  const auto named = from_name<E>(text);
  if (!named) throw InputError("'" + text + "' is not one of: " + all_names<E>());
  value = *named;
}

template <class T>
void parse_value(const std::string& text, std::optional<T>& value) {
  parse_value(text, value.emplace());
}

template <class T>
void parse_value(const std::string& text, std::vector<T>& values) {
  parse_value(text, values.emplace_back());
}

enum class Presence { optional, required };

class Command {
 public:
  /// `names` is "-o,--output FILE" for an option and "FILE" for a positional argument. A vector takes several values.
  template <class T>
  void option(const std::string& names, T& value, const std::string& help, Presence presence = Presence::optional) {
    constexpr bool many = requires { value.emplace_back(); };
    add(names, help, many, presence, [&value](const std::string& text) { parse_value(text, value); });
  }
  /// The same for a value that needs its own parsing or checks. `take` throws InputError.
  void add(const std::string& names, const std::string& help, bool many, Presence presence,
           std::function<void(const std::string&)> take);
  void flag(const std::string& names, bool& value, const std::string& help);

  Command subcommand(const std::string& name, const std::string& help);

  /// Has `run` called with an `Arguments`, which is returned here so that options can be bound to its members.
  template <class Arguments>
  Arguments& action(ExitCode (*run)(const Arguments&)) {
    auto arguments = std::make_shared<Arguments>();
    on_run([run, arguments] { return run(*arguments); });
    return *arguments;
  }

  /// Parses the command line that `define` describes and runs the action chosen. Errors go to standard error.
  static int main(int argc, const char* const* argv, const std::string& help,
                  const std::function<void(Command)>& define);

 private:
  Command(CLI::App& app, ExitCode& result) : app_(&app), result_(&result) {}
  void on_run(std::function<ExitCode()> run);

  CLI::App* app_;
  ExitCode* result_;
};

}  // namespace wg::cli
