#include "import/load.hpp"

#include "results/file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace wg::import {

results::Run load(const std::string& path, const Options& /*options*/) {
  std::string bytes = read_file(path);
  try {
    return results::from_json(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(text::format("{}: {}", path, error.what()));
  }
}

}  // namespace wg::import
